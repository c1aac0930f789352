import { InvalidSpec, isRecord } from "@scorecast/core";
import { requireRole } from "@scorecast/engine";
import { registryOperations } from "../operations/registry-operations.ts";
import { readJson, sendJson } from "./respond.ts";
import type { Exchange, Route } from "./route.ts";

/** The path, with the body of a POST or PUT, or with the query of a GET or DELETE. */
async function inputOf({ request, params, query }: Exchange): Promise<unknown> {
  if (request.method === "GET" || request.method === "DELETE") return { ...query, ...params };
  // Passed over in silence, an expectedVersion there would guard nothing.
  const [stray] = Object.keys(query);
  if (stray !== undefined)
    throw InvalidSpec.at(stray, "Put this in the JSON body, not in the address.");
  const body = await readJson(request);
  return isRecord(body) ? { ...body, ...params } : body;
}

export const registryRoutes: Route[] = registryOperations.flatMap(
  ({ name, routes = [], role, run }) =>
    routes.map((pattern) => ({
      pattern,
      async handle(exchange) {
        const { engine, actor, response } = exchange;
        requireRole(actor, role);
        const answer = await run(engine, actor, await inputOf(exchange));
        sendJson(response, name.startsWith("create_") ? 201 : 200, answer);
      },
    })),
);
