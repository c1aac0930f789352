import { type CaseSpec, caseFields, type Message, retrievedSchema } from "@scorecast/core";
import { asWritten } from "../as-written.ts";
import { parseEmbedded } from "../formats/parse-json.ts";
import { isObject, isScalar, toExactJson, toJson, toText } from "../written.ts";

const isListOf = (value: unknown, fits: (item: unknown) => boolean): value is unknown[] =>
  Array.isArray(value) && value.every(fits);

export const isTextList = (value: unknown) => isListOf(value, isScalar);

export const isMessageList = (value: unknown): value is Record<string, unknown>[] =>
  isListOf(value, (item) => isObject(item) && typeof item.role === "string") && value.length > 0;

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
  messages: shape('a JSON list of {"role", "content"}', isMessageList),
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
};
export type ShapedRole = keyof CaseSpec | "choices" | "trace" | "snapshot" | "retrieved";

/** Chat messages as text. `onLoss` is told of each part that a case cannot hold. */
export function toMessages(
  list: Record<string, unknown>[],
  onLoss: (what: string) => void,
): Message[] {
  const partText = (part: unknown) => {
    if (!isObject(part)) return [toText(part)];
    if (typeof part.text === "string") return [part.text];
    onLoss(`a part of type ${toText(part.type ?? "unknown")}`);
    return [];
  };
  return list.map(({ role, content, name, ...rest }) => {
    for (const [key, value] of Object.entries(rest)) if (value !== null) onLoss(`"${key}"`);
    return {
      role: toText(role),
      content: [content ?? []].flat().flatMap(partText).join("\n"),
      ...(typeof name === "string" && { name }),
    };
  });
}
