// What the writer and the reader agree on, so that an export loads back.
import { type Case, caseSpecSchema } from "@scorecast/core";
import { mapValues } from "../written.ts";
import { parseEmbedded } from "./parse-json.ts";

export const caseColumns = Object.keys(caseSpecSchema.shape);
/** Those of 0.1.0, by which an export of any release is known. */
export const firstCaseColumns = caseColumns.slice(0, caseColumns.indexOf("metadata") + 1);
export const resultColumns = ["caseId", "trial", "task", "expected", "output", "verdict"];

export const isResultHeader = (columns: string[]) =>
  resultColumns.every((name) => columns.includes(name));

export const inQuotes = (text: string) => `"${text.replaceAll('"', '""')}"`;

/** What a spreadsheet would run. Leading apostrophes count, so that the guard can be undone. */
const formula = /^'*(?:[\t\r]|\s*[=+\-@])/;

export const guard = (cell: string) =>
  formula.test(cell) && !/^-\d+(\.\d+)?$/.test(cell) ? `'${cell}` : cell;

const unguard = (cell: string) =>
  cell.startsWith("'") && formula.test(cell) ? cell.slice(1) : cell;

/** Text that would load back as an absent field, or as a list of passages, gets an apostrophe too. */
const isAmbiguous = (column: string, text: string) =>
  /^'*$/.test(text) || (column === "context" && /^'*\[/.test(text));

export function caseCells(spec: Case): Record<string, unknown> {
  return mapValues(spec, (value, column) =>
    typeof value === "string" && isAmbiguous(column, value) ? `'${value}` : value,
  );
}

type Cells = Record<string, string>;

function readCaseCells(cells: Cells): Record<string, unknown> {
  return mapValues(cells, (_, column) => {
    const cell = cells[column];
    if (!cell) return null;
    if (!isAmbiguous(column, cell)) return unguard(cell);
    return cell.startsWith("'") ? cell.slice(1) : parseEmbedded(cell);
  });
}

function readResultCells(cells: Cells): Record<string, unknown> {
  const values = mapValues(cells, (_, column) => unguard(cells[column] ?? "") || null);
  // An empty cell is an empty output, unless a score says that there was none.
  const hadOutput = !Object.values(cells).includes("NO_OUTPUT");
  return { ...values, task: values.task ?? "", output: values.output ?? (hadOutput ? "" : null) };
}

/** For a header that an export wrote, the function that undoes what was done to its cells. */
export function exportReader(columns: string[]) {
  if (isResultHeader(columns)) return readResultCells;
  return firstCaseColumns.every((name) => columns.includes(name)) ? readCaseCells : undefined;
}
