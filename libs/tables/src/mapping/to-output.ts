import { buildObservation, InvalidSpec } from "@scorecast/core";
import type { RawRow } from "../formats/format.ts";
import { refuse } from "../refuse.ts";
import type { TableOutput } from "../table.ts";
import { toJson, toText } from "../written.ts";
import { valueAt } from "./column.ts";
import type { Mapping } from "./map-columns.ts";
import { readContext, readShaped, readTrial } from "./row-reader.ts";

/** `ownContext` is false where the row's context already went to its case. */
export function toOutput(
  row: RawRow,
  caseId: string,
  mapping: Mapping,
  ownContext: boolean,
): TableOutput | undefined {
  const trace = readShaped(row, mapping, "trace");
  const value = mapping.roles.output ? valueAt(row, mapping.roles.output) : answerIn(row, trace);
  if (value === undefined || value === null) return undefined;
  const output: TableOutput = { caseId, output: toText(value) };
  const trial = readTrial(row, mapping.roles.trial);
  const snapshot = readShaped(row, mapping, "snapshot");
  const context = ownContext ? readContext(row, mapping) : undefined;
  if (trial !== undefined) output.trial = trial;
  if (trace !== undefined) output.trace = toJson(trace);
  if (snapshot !== undefined) output.snapshot = toJson(snapshot);
  if (context !== undefined) output.context = context;
  if (row.durationMs !== undefined) output.durationMs = row.durationMs;
  return output;
}

/** With no output column, a row's output is the final answer in its trace. */
function answerIn({ place }: RawRow, trace: unknown): string | undefined {
  try {
    return trace === undefined
      ? undefined
      : buildObservation({ trace: toJson(trace) }, [], "").output;
  } catch (error) {
    if (error instanceof InvalidSpec) refuse(place, error.message);
    throw error;
  }
}
