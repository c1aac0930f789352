import type { RawRow } from "../formats/format.ts";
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
  const value = valueAt(row, mapping.roles.output);
  if (value === undefined || value === null) return undefined;
  const output: TableOutput = { caseId, output: toText(value) };
  const trial = readTrial(row, mapping.roles.trial);
  const trace = readShaped(row, mapping, "trace");
  const snapshot = readShaped(row, mapping, "snapshot");
  const context = ownContext ? readContext(row, mapping) : undefined;
  if (trial !== undefined) output.trial = trial;
  if (trace !== undefined) output.trace = toJson(trace);
  if (snapshot !== undefined) output.snapshot = toJson(snapshot);
  if (context !== undefined) output.context = context;
  return output;
}
