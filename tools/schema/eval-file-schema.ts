import { evalFileSchema } from "@scorecast/core";
import { z } from "zod";

/** For editors. They see YAML's own types, so text that may be left unquoted takes those too. */
export function evalFileJsonSchema(): Record<string, unknown> {
  const schema = z.toJSONSchema(evalFileSchema, {
    io: "input",
    target: "draft-7",
    override: ({ jsonSchema }) => {
      // Keys are always text, which is all that this would say.
      if (typeof jsonSchema.propertyNames === "object") delete jsonSchema.propertyNames;
      if (jsonSchema.type === "string" && !jsonSchema.enum && jsonSchema.const === undefined)
        Object.assign(jsonSchema, { type: ["string", "number", "boolean"] });
    },
  });
  return { title: "Scorecast eval file", ...schema };
}
