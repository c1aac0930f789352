import { z } from "zod";
import { jsonObjectSchema } from "../parsing/common.ts";
import { caseField } from "./case-field.ts";

const name = z.string().min(1);

/** Tool calls by name, or with their arguments. One that is listed twice needs two calls. */
export const expectedToolsSchema = z.array(
  z.union([name, z.strictObject({ name, arguments: jsonObjectSchema.optional() })]),
);
export type ExpectedTool = z.infer<typeof expectedToolsSchema>[number];

export const expectedTools = caseField(expectedToolsSchema, {
  column: {
    wanted: 'a JSON list of tool names, or of {"name", "arguments"}',
    meaning: "The calls that `tool-calls` looks for: names, or names with arguments.",
  },
});
