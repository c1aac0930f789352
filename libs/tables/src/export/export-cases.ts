import type { Case } from "@scorecast/core";
import type { ExportFormat } from "../table.ts";
import { caseColumns } from "./csv-form.ts";
import { type Rows, writeCsv, writeJsonLines } from "./write-rows.ts";

/** Either form loads back with `readTable`, with no `fields`. */
export function exportCases(cases: Rows<Case>, format: ExportFormat): AsyncGenerator<string> {
  return format === "csv" ? writeCsv(caseColumns, cases) : writeJsonLines(cases);
}
