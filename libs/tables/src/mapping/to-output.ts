import {
  buildObservation,
  InvalidSpec,
  type Passage,
  passageOf,
  retrievedSchema,
} from "@scorecast/core";
import type { RawRow } from "../formats/format.ts";
import { parseEmbedded } from "../formats/parse-json.ts";
import { refuse } from "../refuse.ts";
import type { TableOutput } from "../table.ts";
import { toExactJson, toJson, toText } from "../written.ts";
import { valueAt } from "./column.ts";
import type { Mapping } from "./map-columns.ts";
import { readContext, readShaped, readTrial } from "./row-reader.ts";
import { scoresOf } from "./scores.ts";

/** `ownContext` is false where the row's context already went to its case. */
export function toOutput(
  row: RawRow,
  caseId: string,
  mapping: Mapping,
  ownContext: boolean,
): TableOutput | undefined {
  const trace = readShaped(row, mapping, "trace");
  const retrieved = readShaped(row, mapping, "retrieved");
  const traced =
    mapping.roles.output || !(trace ?? retrieved) ? undefined : observed(row, trace ?? []);
  const value = traced?.output ?? valueAt(row, mapping.roles.output);
  if (value === undefined || value === null) return undefined;
  const output: TableOutput = { caseId, output: toText(value), ...row.traced };
  if (traced?.noAnswer && !mapping.roles.snapshot) output.noAnswer = true;
  const trial = readTrial(row, mapping.roles.trial);
  const snapshot = readShaped(row, mapping, "snapshot");
  const context =
    passagesWithIds(row, mapping) ?? (ownContext ? readContext(row, mapping) : undefined);
  const scores = readShaped(row, mapping, "scores");
  if (scores !== undefined) output.scores = scoresOf(scores);
  if (retrieved !== undefined) output.retrieved = retrievedSchema.parse(toExactJson(retrieved));
  if (trial !== undefined) output.trial = trial;
  if (trace !== undefined) output.trace = toExactJson(trace);
  if (snapshot !== undefined) output.snapshot = toJson(snapshot);
  if (context !== undefined) output.context = context;
  return output;
}

/** Ids belong to a search's result, so these are the output's even where the case has their text. */
function passagesWithIds(row: RawRow, { roles }: Mapping): Passage[] | undefined {
  const list = toExactJson(parseEmbedded(valueAt(row, roles.context)));
  const passages = Array.isArray(list) ? list.map(passageOf) : undefined;
  return passages?.some((passage) => typeof passage !== "string") ? passages : undefined;
}

/** With no output column, a row's output is the final answer in its trace. */
function observed({ place }: RawRow, trace: unknown) {
  try {
    return buildObservation({ trace: toExactJson(trace) });
  } catch (error) {
    if (error instanceof InvalidSpec) refuse(place, error.message);
    throw error;
  }
}
