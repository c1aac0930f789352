import { caseSpecSchema } from "@scorecast/core";

/** What the writer and the reader agree on, so that an export loads back. */

export const caseColumns = Object.keys(caseSpecSchema.shape);
export const resultColumns = ["caseId", "trial", "task", "expected", "output", "verdict"];

export const isResultHeader = (columns: string[]) =>
  resultColumns.every((name) => columns.includes(name));

export const isExportHeader = (columns: string[]) =>
  isResultHeader(columns) || caseColumns.every((name) => columns.includes(name));

/** What a spreadsheet would run. Leading apostrophes count, so that the guard can be undone. */
const formula = /^'*(?:[\t\r]|\s*[=+\-@])/;

export const guard = (cell: string) =>
  formula.test(cell) && !/^-\d+(\.\d+)?$/.test(cell) ? `'${cell}` : cell;

export const unguard = (cell: string) =>
  cell.startsWith("'") && formula.test(cell) ? cell.slice(1) : cell;
