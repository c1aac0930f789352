import {
  accentsHint,
  EntryNotFound,
  InvalidSpec,
  parseRecordedOutput,
  type RecordedOutput,
  type RunSpec,
} from "@scorecast/core";
import { createUpload, findUpload, insertObservations } from "@scorecast/store";
import type { Pinner } from "./pinner.ts";
import { recordedMetrics } from "./recorded-scores.ts";

/** Checks outputs that came in a request, and refuses two for the same trial of a case. */
export function parseOutputs(outputs: readonly unknown[]): RecordedOutput[] {
  const places = new Map<string, number>();
  return outputs.map((value, index) => {
    const output = parseRecordedOutput(value, ["outputs", index]);
    const key = `${output.trial} ${output.caseId}`;
    const first = places.get(key);
    if (first !== undefined) {
      throw InvalidSpec.at(
        `outputs[${index}]`,
        `outputs[${first}] is also for trial ${output.trial} of the case "${output.caseId}". Remove one, or number them with "trial".`,
      );
    }
    places.set(key, index);
    return output;
  });
}

/** The upload that holds the run's outputs, or that its harness will fill. */
export async function storeOutputs(
  { engine, workspaceId }: Pinner,
  spec: Pick<RunSpec, "outputs" | "outputsUpload">,
): Promise<{ id: string; scoreMetrics: string[] }> {
  if (spec.outputsUpload !== undefined) {
    const upload = await findUpload(engine.db, workspaceId, spec.outputsUpload);
    if (!upload)
      throw new EntryNotFound(
        `There is no upload "${spec.outputsUpload}". Upload the file again.`,
        "outputs",
      );
    if (upload.outputCount === 0)
      throw InvalidSpec.at(
        "outputs",
        "The file holds no outputs. Name their column in fields.output.",
      );
    return { id: upload.id, scoreMetrics: upload.scoreMetrics ?? [] };
  }
  const outputs = parseOutputs(spec.outputs ?? []);
  const id = await createUpload(engine.db, workspaceId);
  if (outputs.length > 0) await insertObservations(engine.db, workspaceId, id, outputs);
  return { id, scoreMetrics: [...new Set(outputs.flatMap(recordedMetrics))] };
}

export function unknownCases(dataset: string, caseIds: readonly string[]): InvalidSpec {
  const named = caseIds
    .slice(0, 5)
    .map((id) => JSON.stringify(id))
    .join(", ");
  const more = caseIds.length > 5 ? " and more" : "";
  return InvalidSpec.at(
    "outputs",
    `There are outputs for cases that the dataset "${dataset}" does not have: ${named}${more}. Correct their case ids, or remove them.${accentsHint(named)}`,
  );
}

export function trialPastTheLast(trial: number, trials: number): InvalidSpec {
  return InvalidSpec.at(
    "outputs",
    `An output is for trial ${trial}, but the run has ${trials === 1 ? "one trial" : `${trials} trials`}, numbered from 0. Set "trials" to ${trial + 1} or more.`,
  );
}
