import type { Case } from "@scorecast/core";
import { caseCells, caseColumns } from "../formats/csv-form.ts";
import type { ExportFormat } from "../table.ts";
import { type Rows, writeCsv, writeJsonLines } from "./write-rows.ts";

/** Either form loads back with `readTable`, with no `fields`. */
export function exportCases(cases: Rows<Case>, format: ExportFormat): AsyncGenerator<string> {
  return format === "csv" ? writeCsv(caseColumns, cellsOf(cases)) : writeJsonLines(cases);
}

async function* cellsOf(cases: Rows<Case>) {
  for await (const spec of cases) yield caseCells(spec);
}
