import { childSchemas, graderKinds, graderSpecSchema, schemaChoices } from "@scorecast/core";
import type { z } from "zod";
import {
  isObject,
  mapValues,
  toExactJson,
  toJson,
  toPrintedJson,
  toVarsJson,
  Written,
} from "./written.ts";

const sentAsJson = new Set(["body", "params", "tools"]);

/** Plain data, in which an unquoted scalar is text, as it was spelled, where text is wanted. */
export function asWritten(schema: z.ZodType, value: unknown): unknown {
  return convert([schema], value);
}

function convert(schemas: z.ZodType[], value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const choices = schemas.flatMap((schema) => schemaChoices(schema, value));
  if (value instanceof Written) {
    const takes = (type: string) => choices.some((choice) => choice.type === type);
    if (takes("string")) return value.text;
    return takes(typeof value.value) ? value.value : toJson(value);
  }
  if (Array.isArray(value))
    return value.map((item, index) => convert(childSchemas(choices, index), item));
  if (!isObject(value)) return value;
  const grader =
    choices.includes(graderSpecSchema) && graderKinds.find(({ id }) => id === value.id);
  return mapValues(value, (item, key) => {
    if (grader && key === "config") return convert([grader.config], item);
    const children = childSchemas(choices, key);
    if (children.length > 0 && (key === "vars" || key === "metadata") && isObject(item))
      return key === "vars" ? toVarsJson(item) : toPrintedJson(item);
    if (children.length > 0 && sentAsJson.has(key)) return toExactJson(item);
    return convert(children, item);
  });
}
