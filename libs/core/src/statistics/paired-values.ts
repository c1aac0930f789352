import type { MeasuredScore } from "../scores/score.ts";
import { isImprovement, type Measure, type PairedValue } from "./difference.ts";
import { meanOf, momentsOf } from "./moments.ts";
import { passValues, type SettledTrial, verdictValues } from "./tally.ts";

/** One case's trials on each side. */
export type TrialPair = [baseline: readonly SettledTrial[], candidate: readonly SettledTrial[]];

export type CaseChange = "IMPROVED" | "REGRESSED";

export const verdictMeasure: Measure = {
  metric: null,
  kind: "PASS_FAIL",
  unit: "RATIO",
  lowerIsBetter: false,
};

export function measuredScores(trials: readonly SettledTrial[], metric: string): MeasuredScore[] {
  const found: MeasuredScore[] = [];
  for (const { scores } of trials) {
    for (const score of scores)
      if (score.metric === metric && score.status === "MEASURED") found.push(score);
  }
  return found;
}

type Read = Pick<Measure, "metric" | "kind">;

export function caseValue({ metric, kind }: Read, trials: readonly SettledTrial[]): number | null {
  const scores = metric === null ? undefined : measuredScores(trials, metric);
  const values = !scores
    ? verdictValues(trials)
    : kind === "PASS_FAIL"
      ? passValues(scores)
      : scores.map(({ value }) => value);
  return caseMean(values);
}

/** Over the measured trials of a case. */
export function caseMean(values: number[]): number | null {
  return values.length > 1 ? meanOf(momentsOf(values)) : (values[0] ?? null);
}

/** Null unless both sides were measured. */
export function pairedValue(measure: Read, [before, after]: TrialPair): PairedValue | null {
  return pairOfMeans(caseValue(measure, before), caseValue(measure, after));
}

export function pairOfMeans(baseline: number | null, candidate: number | null): PairedValue | null {
  if (baseline === null || candidate === null) return null;
  return { baseline, candidate, change: changeBetween(baseline, candidate) };
}

/** Null when it did not change, or was not measured on both sides. */
export function changeOf(measure: Measure, [before, after]: TrialPair): CaseChange | null {
  return changeOfMeans(measure, caseValue(measure, before), caseValue(measure, after));
}

export function changeOfMeans(
  measure: Measure,
  baseline: number | null,
  candidate: number | null,
): CaseChange | null {
  const change = pairOfMeans(baseline, candidate)?.change;
  if (!change) return null;
  return isImprovement(measure, change) ? "IMPROVED" : "REGRESSED";
}

/** Rounding error is no change, and 0.8 - 0.7 is the same change as 0.9 - 0.8. */
function changeBetween(baseline: number, candidate: number): number {
  const change = candidate - baseline;
  if (Math.abs(change) <= 1e-14 * Math.abs(baseline)) return 0;
  return Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, Number(change.toPrecision(12))));
}
