import { didYouMean } from "@scorecast/core";
import type { RawRow } from "../formats/format.ts";
import { parseEmbedded } from "../formats/parse-json.ts";
import { quoted, refuse } from "../refuse.ts";
import { isScalar } from "../written.ts";

/** A column, or a path into the JSON that it holds. */
export interface Column {
  name: string;
  path: string[];
  /** It has its role only in the rows where its value fits. */
  tentative?: boolean;
  /** It is the list of these columns, the first of which is itself. */
  parts?: Column[];
}

/** "Ground Truth", "ground_truth" and "groundTruth" are one name; "__expected" is its own. */
export function plainName(name: string): string {
  if (name.length > 200) return name;
  return name
    .trim()
    .toLowerCase()
    .replace(/(?<=[^\s_-])[\s_-]+/g, "");
}

export const labelOf = ({ name, path, parts }: Column): string =>
  parts?.map(labelOf).join(", ") ?? [name, ...path].join(".");

export function valueAt(row: RawRow, column: Column | undefined): unknown {
  if (!column) return undefined;
  if (column.parts) {
    // An empty option keeps its place, so that the later ones keep their letters.
    const items = column.parts.map((part) => filledAt(row, part));
    return items
      .slice(0, items.findLastIndex((item) => item !== undefined) + 1)
      .map((item) => item ?? "");
  }
  const { values } = row;
  let value = Object.hasOwn(values, column.name) ? values[column.name] : undefined;
  for (const key of column.path) {
    const holder = parseEmbedded(value);
    if (holder === null || isScalar(holder) || !Object.hasOwn(holder as object, key))
      return undefined;
    value = (holder as Record<string, unknown>)[key];
  }
  return value;
}

/** Null and absent values are nothing, and so is an empty cell. */
export function filledAt(row: RawRow, column: Column | undefined): unknown {
  const value = valueAt(row, column) ?? undefined;
  return row.cells && typeof value === "string" && value.trim() === "" ? undefined : value;
}

/** The column that `fields.<role>` names: exactly, in another letter case, or as a dotted path. */
export function findColumn(
  file: string,
  role: string,
  wanted: string,
  columns: string[],
  sample: RawRow[],
): Column {
  const parts = wanted.replace(/\[(\d+)\]/g, ".$1").split(".");
  for (let length = parts.length; length > 0; length--) {
    const head = length === parts.length ? wanted : parts.slice(0, length).join(".");
    const [name, rival] = columns.includes(head)
      ? [head]
      : columns.filter((column) => plainName(column) === plainName(head));
    if (name === undefined || rival !== undefined) continue;
    const column = { name, path: parts.slice(length) };
    if (length === parts.length || sample.some((row) => valueAt(row, column) !== undefined))
      return column;
    const first = parseEmbedded(sample[0]?.values[name]);
    const keys = first && !isScalar(first) ? ` It holds ${quoted(Object.keys(first))}.` : "";
    refuse(file, `fields.${role} is "${wanted}", but "${name}" has no such path.${keys}`);
  }
  refuse(
    file,
    `fields.${role} is "${wanted}", but there is no such column.${didYouMean(wanted, columns)} ` +
      `The columns are ${quoted(columns)}.`,
  );
}
