import type { RawRow } from "../formats/format.ts";
import { parseEmbedded } from "../formats/parse-json.ts";
import { isObject, isScalar, toText } from "../written.ts";
import { type Column, filledAt, plainName } from "./column.ts";

const isSpan = (value: unknown): value is { text: unknown } =>
  isObject(value) &&
  "text" in value &&
  Object.keys(value).every((key) => /^(text|answer_(start|end))$/.test(key));

/** The texts in a column "answers": a list of them, SQuAD's `[{text}]`, or its `{text: […]}`. */
export function answersOf(value: unknown): string[] | undefined {
  if (!Array.isArray(value) && !isSpan(value)) return undefined;
  const texts = [value].flat().flatMap((item) => (isSpan(item) ? item.text : [item]));
  return texts.every(isScalar)
    ? [...new Set(texts.filter((text) => text !== null).map(toText))]
    : undefined;
}

/** Every accepted answer of a row, the expected one first. */
export function readAnswers(row: RawRow, column: Column | undefined): string[] {
  const value = filledAt(row, column) ?? [];
  const isAnswers = column?.path.length === 0 && plainName(column.name) === "answers";
  return (
    (isAnswers ? answersOf(parseEmbedded(value)) : undefined) ??
    [value].flat().flatMap((item) => (item === null ? [] : [toText(item)]))
  );
}
