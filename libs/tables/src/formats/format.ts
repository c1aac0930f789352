import type { Observation, Reading } from "@scorecast/core";
import type { Sheets } from "../table.ts";
import type { Warn } from "../warnings.ts";

/** One row of a file, before its columns are given roles. */
export interface RawRow {
  place: string;
  values: Record<string, unknown>;
  /** Set where every value is text, as in a spreadsheet. */
  cells?: boolean;
  /** An empty row was skipped just before this one. */
  afterGap?: boolean;
  /** It is the one object of its file, and the rows are nested in it. */
  wholeFile?: boolean;
  /** Set where the row is a trace. */
  traced?: Pick<Observation, "durationMs" | "noAnswer" | "retrieved">;
}

export interface FormatInput extends Reading {
  name: string;
  extension: string;
  bytes: AsyncIterable<Uint8Array>;
  /** Whether a name is one that the caller looks for, which tells a header from a title. */
  isKnown(name: string): boolean;
  /** Told the header, in order, by formats that have one. */
  onHeader(columns: string[]): void;
  onSheets(sheets: Sheets): void;
  warn: Warn;
}

/** Rows come in batches, as an await for each would cost more than parsing it. */
export type Format = (input: FormatInput) => AsyncIterable<RawRow[]>;

export function* inBatches(rows: Iterable<RawRow>): Iterable<RawRow[]> {
  let batch: RawRow[] = [];
  for (const row of rows) {
    if (batch.push(row) < 200) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}
