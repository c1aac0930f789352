import { didYouMean, limits } from "@scorecast/core";
import { mebibytes, quoted, refuse } from "../refuse.ts";
import { isObject, isScalar } from "../written.ts";
import { inBatches, type RawRow } from "./format.ts";
import { NOT_A_ROW } from "./row-list.ts";

type Values = RawRow["values"];

/** Where SQuAD and DeepEval keep their rows. */
const usualPaths = ["data.paragraphs.qas", "testRunData.testCases", "testCases"];

function leadsToRows(value: unknown, [key, ...rest]: string[]): boolean {
  if (key === undefined) return Array.isArray(value) && isObject(value[0]);
  const holder = Array.isArray(value) ? value[0] : value;
  return isObject(holder) && leadsToRows(holder[key], rest);
}

export const usualPath = (file: Values) =>
  usualPaths.find((path) => leadsToRows(file, path.split(".")));

/** An id is left behind, as it would be the same for every row below it. */
const handedDown = (values: Values): Values =>
  Object.fromEntries(
    Object.entries(values).filter(([key, value]) => isScalar(value) && !/^id$/i.test(key)),
  );

/**
 * The rows at a dotted path, which passes through every item of a list on its way. A row also has
 * the plain values of the items around it, as a question has its paragraph.
 */
export async function* nestedRows(batches: AsyncIterable<RawRow[]>, path: string) {
  const keys = path
    .replace(/\[\*?\]/g, "")
    .replace(/\[(\d+)\]/g, ".$1")
    .split(".");
  let repeated = 0;

  function* rowsAt(value: unknown, depth: number, place: string, around: Values): Iterable<RawRow> {
    const key = keys[depth];
    if (Array.isArray(value) && /^\d+$/.test(key ?? ""))
      return yield* itemRows(value[Number(key)], depth + 1, `${place}[${key}]`, around);
    if (Array.isArray(value)) {
      for (const [index, item] of value.entries())
        yield* itemRows(item, depth, `${place}[${index}]`, around);
      return;
    }
    if (key === undefined)
      refuse(place, `"rows" is "${path}", but this is no list. Give the path to a list of rows.`);
    if (!isObject(value) || !Object.hasOwn(value, key)) {
      const held = isObject(value) ? Object.keys(value) : [];
      const hint = held.length > 0 ? `${didYouMean(key, held)} It has ${quoted(held)}.` : "";
      refuse(place, `"rows" is "${path}", but there is no "${key}" here.${hint}`);
    }
    yield* rowsAt(value[key], depth + 1, `${place}${depth > 0 ? "." : ", "}${key}`, around);
  }

  function* itemRows(item: unknown, depth: number, place: string, around: Values) {
    if (!isObject(item)) refuse(place, NOT_A_ROW);
    if (depth < keys.length)
      return yield* rowsAt(item, depth, place, { ...around, ...handedDown(item) });
    for (const [key, value] of Object.entries(around))
      repeated += key.length + (typeof value === "string" ? value.length : 8);
    if (repeated > limits.datasetBytes)
      refuse(place, `This is past the limit of ${mebibytes(limits.datasetBytes)}. Split the file.`);
    yield { place, values: { ...around, ...item } };
  }

  for await (const rows of batches)
    for (const { place, values, wholeFile } of rows)
      yield* inBatches(wholeFile ? rowsAt(values, 0, place, {}) : itemRows(values, 0, place, {}));
}
