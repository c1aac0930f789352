import { groupBy, type MetricPlan, normalizeLabel } from "@scorecast/core";
import type { LabelRow } from "@scorecast/store";

/** Another metric with the same question may have other labels, which have no vote here. */
export function votesOf(labels: readonly LabelRow[], plan: MetricPlan): string[] {
  return labels.flatMap(({ label }) => normalizeLabel(label, plan) ?? []);
}

/**
 * The votes in the metric's own labels, or those in pass and fail: whichever lets more outputs be
 * compared. Mixed, "warm" would disagree with "pass", and agreement by chance would look too rare.
 */
export function comparableVotes(
  votes: readonly string[][],
  plan: Pick<MetricPlan, "labels">,
): string[][] {
  const isOwn = (vote: string) => plan.labels?.some(({ label }) => label === vote);
  const own = votes.map((each) => each.filter(isOwn));
  const passes = votes.map((each) => each.flatMap((vote) => normalizeLabel(vote, {}) ?? []));
  const compared = (outputs: string[][]) => outputs.filter(({ length }) => length > 1).length;
  return compared(own) >= compared(passes) ? own : passes;
}

/** Null on a tie. */
export function mostGiven(votes: readonly string[]): string | null {
  const groups = [...groupBy(votes, (vote) => vote)];
  const [first, second] = groups.sort((a, b) => b[1].length - a[1].length);
  return first && first[1].length !== second?.[1].length ? first[0] : null;
}
