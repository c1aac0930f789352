import type { IncomingHttpHeaders } from "node:http";
import { z } from "zod";
import type { ModelCall, ScriptedReply } from "./script.ts";

export interface Answer extends ScriptedReply {
  text: string | null;
}

/** One provider's side of the wire. */
export interface Dialect {
  provider: ModelCall["provider"];
  key(headers: IncomingHttpHeaders): unknown;
  /** Throws for a request that the provider would reject. */
  read(body: unknown, headers: IncomingHttpHeaders): Pick<ModelCall, "model" | "prompt" | "images">;
  completion(call: ModelCall, answer: Answer): object;
  error(status: number, message: string, code?: string): object;
}

export const wellFormedText = z.string().refine((text) => text.isWellFormed(), "lone surrogate");

export const toolFields = {
  name: z.string().regex(/^[\w-]{1,64}$/),
  description: z.string().optional(),
  strict: z.boolean().optional(),
};
export const toolParameters = z.looseObject({ type: z.literal("object") });

/** What either provider refuses, since one schema is sent to both. */
const unsupported = [
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
  ...["minLength", "maxLength", "maxItems", "uniqueItems", "oneOf", "not"],
];

function isStrict(schema: Record<string, unknown>): boolean {
  if (unsupported.some((keyword) => keyword in schema)) return false;
  const inner = [schema.items ?? [], schema.anyOf ?? [], Object.values(schema.$defs ?? {})].flat();
  if (!inner.every((each) => isStrict(each as Record<string, unknown>))) return false;
  if (schema.type !== "object") return true;
  const properties = Object.entries(schema.properties ?? {});
  const required = Array.isArray(schema.required) ? schema.required : [];
  return (
    schema.additionalProperties === false &&
    properties.every(([name, property]) => required.includes(name) && isStrict(property))
  );
}

export const strictSchema = z
  .record(z.string(), z.unknown())
  .refine(
    (schema) => schema.type === "object" && isStrict(schema),
    "a strict schema is an object with every property required, no additional properties and no bounds",
  );

/** Parameters that exist, but that this server has no rule for. */
export const unchecked = (...names: string[]) =>
  Object.fromEntries(names.map((name) => [name, z.unknown().optional()])) as Record<never, never>;
