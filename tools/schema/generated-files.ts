import { join } from "node:path";
import { subgraphSchema } from "@scorecast/graphql";
import { graphql } from "graphql";
import { evalFileJsonSchema } from "./eval-file-schema.ts";

const schema = subgraphSchema();

export const schemaFolder = join(import.meta.dirname, "../../schema");

/** The SDL that a gateway is given, with its federation directives. */
async function subgraphSdl(): Promise<string> {
  const { data, errors } = await graphql({ schema, source: "{ _service { sdl } }" });
  if (errors) throw errors[0];
  return (data as { _service: { sdl: string } })._service.sdl;
}

/** What belongs in `schema/`, by file name. */
export async function generatedFiles() {
  return {
    "scorecast.graphql": `${(await subgraphSdl()).trim()}\n`,
    "eval-file.schema.json": `${JSON.stringify(evalFileJsonSchema(), null, 2)}\n`,
  };
}
