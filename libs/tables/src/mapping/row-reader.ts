import { limits } from "@scorecast/core";
import type { RawRow } from "../formats/format.ts";
import { parseEmbedded } from "../formats/parse-json.ts";
import { parsePythonList } from "../formats/python-list.ts";
import { refuse } from "../refuse.ts";
import { isScalar, toText } from "../written.ts";
import { type Column, filledAt, labelOf } from "./column.ts";
import type { Mapping } from "./map-columns.ts";
import { type ShapedRole, shapes, textListOf } from "./shapes.ts";

export function readId(row: RawRow, column: Column | undefined): string | undefined {
  const value = filledAt(row, column);
  if (value === undefined) return undefined;
  if (!isScalar(value)) refuse(row.place, "The id is a list or an object. Use text or a number.");
  return (row.cells ? toText(value).trim() : toText(value)) || undefined;
}

export function readTrial(row: RawRow, column: Column | undefined): number | undefined {
  const value = filledAt(row, column);
  if (value === undefined) return undefined;
  const text = toText(value).trim();
  if (!/^\d+(\.0+)?$/.test(text) || Number(text) >= limits.trials)
    refuse(
      row.place,
      `The trial is "${text.slice(0, 80)}". Use a whole number from 0 to ${limits.trials - 1}, ` +
        "or rename the column if it means something else.",
    );
  return Number(text);
}

export function readContext(row: RawRow, { roles }: Mapping): string | string[] | undefined {
  const value = filledAt(row, roles.context);
  if (value === undefined) return undefined;
  if (Array.isArray(value)) return value.map(toText);
  const list = row.cells ? parseEmbedded(value) : undefined;
  const isPassages = Array.isArray(list) && list.every((item) => typeof item === "string");
  if (isPassages) return list;
  return (row.cells && parsePythonList(value)) || toText(value);
}

/** The value of a role that must have a certain shape. In a cell, it is written as JSON. */
export function readShaped(
  row: RawRow,
  { roles }: Mapping,
  role: ShapedRole,
  fromText?: (text: string) => unknown,
): unknown {
  const [column, shape] = [roles[role], shapes[role]];
  const given = parseEmbedded(filledAt(row, column));
  if (!column || !shape || given === undefined) return undefined;
  const value = fromText && isScalar(given) && !column.tentative ? fromText(toText(given)) : given;
  if (shape.fits(value)) return value;
  if (column.tentative) return undefined;
  refuse(row.place, `"${labelOf(column)}" must be ${shape.wanted}. Correct or empty it.`);
}

export function readList(row: RawRow, mapping: Mapping, role: "alternatives" | "tags" | "choices") {
  const plain = parseEmbedded(filledAt(row, mapping.roles[role]));
  if (plain === undefined) return undefined;
  const items = textListOf(plain);
  if (items) return items;
  // Commas are common within an answer, so they do not separate alternatives.
  if (role === "alternatives" && isScalar(plain)) return [toText(plain)];
  const text = toText(isScalar(plain) ? plain : readShaped(row, mapping, role));
  if (text.startsWith("["))
    refuse(row.place, `The ${role} are not a JSON list. Write them as ["a", "b"], or as a,b.`);
  return text.split(",").map((item) => item.trim());
}
