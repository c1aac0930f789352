import { groupBy, type MetricPlan, normalizeLabel } from "@scorecast/core";
import type { LabelRow } from "@scorecast/store";

/** Another metric with the same question may have other labels, which have no vote here. */
export function votesOf(labels: readonly LabelRow[], plan: MetricPlan): string[] {
  return labels.flatMap(({ label }) => normalizeLabel(label, plan) ?? []);
}

/** Null on a tie. */
export function mostGiven(votes: readonly string[]): string | null {
  const groups = [...groupBy(votes, (vote) => vote)];
  const [first, second] = groups.sort((a, b) => b[1].length - a[1].length);
  return first && first[1].length !== second?.[1].length ? first[0] : null;
}
