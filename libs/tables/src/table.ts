import type { CaseSpec, Json, Passage, Reading, RecordedScore } from "@scorecast/core";

export interface TableSource {
  /** The file's name. Its extension gives the format, and messages quote it. */
  name: string;
  /** Read once. */
  stream: AsyncIterable<Uint8Array>;
}

export interface TableOptions extends Reading {
  /** "both" reads cases and their recorded outputs in one pass. */
  as: "cases" | "outputs" | "both";
}

export interface TableOutput {
  caseId: string;
  output: string;
  trial?: number;
  trace?: Json;
  noAnswer?: boolean | undefined;
  context?: string | Passage[];
  retrieved?: string[] | undefined;
  snapshot?: Json;
  scores?: RecordedScore[] | undefined;
  durationMs?: number | undefined;
}

export interface TableRow {
  /** Like "cases.csv, line 7". */
  place: string;
  /** Absent on a row that is a further trial of a case already given. */
  case?: CaseSpec & { id: string };
  /** Absent where the row has no output. */
  output?: TableOutput;
}

/** A workbook's sheets, and the one that was read. */
export interface Sheets {
  names: string[];
  read: string | undefined;
}

export interface Table {
  sheets?: Sheets | undefined;
  /** In JSON and YAML, a key that first appears far down joins these as it is read. */
  columns: string[];
  mapping: { role: string; column: string }[];
  /** Complete once `rows` is drained. */
  warnings: string[];
  rows: AsyncIterable<TableRow>;
}

export interface LabelRow {
  place: string;
  caseId: string;
  label: string;
  trial?: number;
  question?: string;
  author?: string;
}

export interface LabelTable extends Omit<Table, "rows"> {
  rows: AsyncIterable<LabelRow>;
}

export type ExportFormat = "jsonl" | "csv";
