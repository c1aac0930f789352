import type { MetricPlan } from "../scores/metric-plan.ts";
import { ComparisonSums, type ScorecardComparison } from "./comparison-sums.ts";
import { type ComparedCase, pairCases } from "./pair-cases.ts";
import { changeOf, verdictMeasure } from "./paired-values.ts";
import { withNamedMetrics } from "./summarize.ts";
import { verdictValues } from "./tally.ts";

/** A scorecard that is whole in memory, as one from a file is. */
export interface ComparedScorecard {
  metrics: readonly MetricPlan[];
  /** Its repo cases have a `filesHash`. A file from release 0.1.0 has none. */
  filesHashed?: boolean | undefined;
  stoppedEarly?: boolean | undefined;
  cases: readonly ComparedCase[];
}

export interface FlakyCase {
  caseId: string;
  passed: number;
  failed: number;
}

function pairsOf(baseline: ComparedScorecard, candidate: ComparedScorecard) {
  const byFiles = Boolean(baseline.filesHashed && candidate.filesHashed);
  return pairCases(baseline.cases, candidate.cases, byFiles);
}

export function compareScorecards(
  baseline: ComparedScorecard,
  candidate: ComparedScorecard,
): ScorecardComparison {
  const sums = new ComparisonSums(metricsOf(baseline), metricsOf(candidate));
  for (const [before, after] of pairsOf(baseline, candidate))
    sums.add([before.trials, after.trials]);
  return sums.finish(
    baseline.cases.length,
    candidate.cases.length,
    baseline.stoppedEarly || candidate.stoppedEarly,
  );
}

/** The candidate's ids of the cases whose verdict regressed. */
export function regressedCases(
  baseline: ComparedScorecard,
  candidate: ComparedScorecard,
): string[] {
  return pairsOf(baseline, candidate)
    .filter(([was, now]) => changeOf(verdictMeasure, [was.trials, now.trials]) === "REGRESSED")
    .map(([, { caseId }]) => caseId);
}

/** The cases that passed in some trials and failed in others. */
export function flakyCases(cases: readonly Pick<ComparedCase, "caseId" | "trials">[]): FlakyCase[] {
  return cases.flatMap(({ caseId, trials }) => {
    const decided = verdictValues(trials);
    const passed = decided.filter(Boolean).length;
    const failed = decided.length - passed;
    return passed > 0 && failed > 0 ? [{ caseId, passed, failed }] : [];
  });
}

/** The planned ones, and those that its scripts named. */
export function metricsOf({ metrics, cases }: ComparedScorecard): MetricPlan[] {
  const seen = new Set<string>();
  for (const { trials } of cases) {
    for (const { scores } of trials) for (const { metric } of scores) seen.add(metric);
  }
  return withNamedMetrics(metrics, seen);
}
