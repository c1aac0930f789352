import { type CaseSpec, caseFields, retrievedSchema } from "@scorecast/core";
import { asWritten } from "../as-written.ts";
import { parseEmbedded } from "../formats/parse-json.ts";
import { parsePythonList } from "../formats/python-list.ts";
import { isObject, isScalar, toExactJson, toJson, toText } from "../written.ts";
import { chatOf } from "./chat.ts";
import { scoresOf } from "./scores.ts";

const isListOf = (value: unknown, fits: (item: unknown) => boolean): value is unknown[] =>
  Array.isArray(value) && value.every(fits);

const isTextList = (value: unknown) => isListOf(value, isScalar);

/** The items of a list, which a cell may hold as JSON or as Python prints it. */
export function textListOf(value: unknown): string[] | undefined {
  const list = parseEmbedded(value);
  return isTextList(list) ? list.map(toText) : parsePythonList(value);
}

const shape = (wanted: string, fits: (value: unknown) => boolean, tentative = false) => ({
  wanted,
  /** Its name came after 0.1.0, so under that name it takes only what fits, and refuses nothing. */
  tentative,
  fits: (value: unknown) => fits(parseEmbedded(value)),
});

const fieldShapes = caseFields.flatMap(({ name, schema, column }) => {
  if (!column) return [];
  const fits = (value: unknown) =>
    column.claims?.(toJson(value)) ?? schema.safeParse(asWritten(schema, value)).success;
  return [[name, shape(column.wanted, fits, !column.claims)]];
});

/**
 * Roles whose names are common words. A column takes one by its name only if it holds the right
 * kind of value: an `env` of "staging" is metadata.
 */
export const shapes: Record<string, ReturnType<typeof shape>> = {
  alternatives: shape("a JSON list of answers", isTextList),
  tags: shape("a JSON list of tags", isTextList),
  choices: shape("a list of options", (value) => isTextList(value) || typeof value === "string"),
  messages: shape('a JSON list of {"role", "content"}', (value) => chatOf(value) !== undefined),
  vars: shape("a JSON object", isObject),
  metadata: shape("a JSON object", isObject),
  ...Object.fromEntries(fieldShapes),
  trace: shape("a JSON list or object", (value) => !isScalar(value)),
  snapshot: shape("a JSON object", isObject),
  retrieved: shape(
    "a JSON list of ids",
    (value) => retrievedSchema.safeParse(toExactJson(value)).success,
    true,
  ),
  scores: shape(
    'scores as JSON, such as {"short": true, "size": 3}, whose names do not start with "judge"',
    (value) => scoresOf(value) !== undefined,
    true,
  ),
};
export type ShapedRole = keyof CaseSpec | "choices" | "trace" | "snapshot" | "retrieved" | "scores";
