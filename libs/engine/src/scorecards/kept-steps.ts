import type { StepResult } from "@scorecast/core";
import {
  type Db,
  findDetails,
  findInheritedSteps,
  findResults,
  findScorecard,
  type ScorecardRow,
  type StepsByOrdinal,
} from "@scorecast/store";

/** For a retry, by ordinal: the parent's steps in which every score was measured. */
export async function keptSteps(
  db: Db,
  retry: ScorecardRow,
  ordinals: readonly number[],
): Promise<StepsByOrdinal> {
  const { origin, parentId, workspaceId } = retry;
  const kept = new Map<number, Map<number, StepResult>>();
  if (origin !== "RETRY" || parentId === null) return kept;
  const parent = { workspaceId, id: parentId };

  const settled = new Set<number>();
  for (const { ordinal, verdict, scores } of await findResults(db, parent, ordinals)) {
    if (verdict) settled.add(ordinal);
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

  // A retry that was cancelled had not yet taken over all that its own parent measured.
  const unreached = ordinals.filter((ordinal) => !settled.has(ordinal));
  const earlier = unreached.length > 0 && (await findScorecard(db, workspaceId, parentId));
  for (const [ordinal, steps] of earlier ? await keptSteps(db, earlier, unreached) : []) {
    kept.set(ordinal, new Map([...steps, ...(kept.get(ordinal) ?? [])]));
  }
  // Read last, so that a parent which is deleted during the reads above loses nothing.
  return new Map([...kept, ...(await findInheritedSteps(db, retry, ordinals))]);
}
