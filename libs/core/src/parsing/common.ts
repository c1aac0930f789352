import { z } from "zod";
import { isRecord, type Json, type JsonObject, nestsDeeperThan } from "../json.ts";
import { limits } from "../limits.ts";
import { normalizeVersion } from "./refs.ts";

/** No `:` or `@`, because metric names and refs use them as separators. */
export const idSchema = z
  .string()
  .regex(/^[A-Za-z0-9._-]{1,100}$/, 'Use 1 to 100 letters, digits, "-", "_" or ".".');

export const versionSchema = z
  .string({ error: 'Write the version as text, such as "1.2.0".' })
  .refine((text) => normalizeVersion(text) !== null, "Use a version such as 1, 1.2 or 1.2.0.");

export const refSchema = z.union([
  z.string().min(1),
  z.strictObject({ id: idSchema, version: z.string().optional() }),
]);

const shallow = (value: unknown) => !nestsDeeperThan(value, limits.jsonDepth);
const tooDeep = `JSON may be nested ${limits.jsonDepth} deep at most. Flatten it.`;

export const jsonSchema = z.unknown().refine(shallow, tooDeep) as z.ZodType<Json, Json>;

export const jsonObjectSchema = z
  .unknown()
  .refine(isRecord, "Expected an object of names and values.")
  .refine(shallow, tooDeep)
  .meta({ type: "object" }) as z.ZodType<JsonObject, JsonObject>;

export const unitSchema = z.number().min(0).max(1);
export const timeoutSchema = z.number().positive().max(86_400);

/** The fields that every registry kind has. */
export const entryFields = {
  id: idSchema,
  version: versionSchema.optional().describe("Left out: the next minor, unless nothing changed."),
  description: z.string().optional(),
  tags: z.array(z.string()).optional().describe("Descriptive tags. These are not version tags."),
};

/** A header's value: text, or a name in the secret store. */
export const headerValueSchema = z.union([z.string(), z.strictObject({ secret: idSchema })]);
export type HeaderValue = z.infer<typeof headerValueSchema>;
