import type { StepResult } from "@scorecast/core";
import { type Db, findDetails, findResults, type ScorecardRow } from "@scorecast/store";
import type { KeptSteps } from "./run-trial.ts";

/** For a retry, by ordinal: the parent's steps in which every score was measured. */
export async function keptSteps(
  db: Db,
  { origin, parentId, workspaceId }: ScorecardRow,
  ordinals: readonly number[],
): Promise<Map<number, KeptSteps>> {
  const kept = new Map<number, Map<number, StepResult>>();
  if (origin !== "RETRY" || parentId === null) return kept;
  const parent = { workspaceId, id: parentId };

  for (const { ordinal, scores } of await findResults(db, parent, ordinals)) {
    const steps = new Map<number, StepResult>();
    for (const { step, ...score } of scores) {
      steps.set(step, { scores: [...(steps.get(step)?.scores ?? []), score] });
    }
    for (const { step, status } of scores) if (status !== "MEASURED") steps.delete(step);
    kept.set(ordinal, steps);
  }
  for (const { ordinal, step, detail } of await findDetails(db, parent, ordinals)) {
    const result = kept.get(ordinal)?.get(step);
    if (result) result.detail = detail;
  }
  return kept;
}
