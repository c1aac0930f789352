import { type Case, exactJson } from "@scorecast/core";
import { caseCells, caseColumns, guard, inQuotes } from "../formats/csv-form.ts";
import type { ExportFormat } from "../table.ts";

export type Rows<T> = AsyncIterable<T> | Iterable<T>;

export async function* writeJsonLines(rows: Rows<unknown>): AsyncGenerator<string> {
  for await (const row of rows) yield `${exactJson(row)}\n`;
}

function csvCell(value: unknown): string {
  if (value === undefined || value === null) return "";
  const text = typeof value === "string" ? guard(value) : exactJson(value);
  // Semicolons and tabs too: a spreadsheet may split at them, and start a formula there.
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? inQuotes(text) : text;
}

/** A row is a list of cells, or an object keyed by column. Lists and objects are written as JSON. */
export async function* writeCsv(
  columns: readonly string[],
  rows: Rows<object>,
): AsyncGenerator<string> {
  const line = (cells: readonly unknown[]) => `${cells.map(csvCell).join(",")}\r\n`;
  // Without a byte-order mark, Excel reads UTF-8 in the system's own encoding.
  yield `\ufeff${line(columns)}`;
  for await (const row of rows)
    yield line(Array.isArray(row) ? row : columns.map((column) => Reflect.get(row, column)));
}

/** Either form loads back with `readTable`, with no `fields`. */
export function exportCases(cases: Rows<Case>, format: ExportFormat): AsyncGenerator<string> {
  return format === "csv" ? writeCsv(caseColumns, cellsOf(cases)) : writeJsonLines(cases);
}

async function* cellsOf(cases: Rows<Case>) {
  for await (const spec of cases) yield caseCells(spec);
}
