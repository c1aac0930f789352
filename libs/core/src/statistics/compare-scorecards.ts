import type { MetricPlan } from "../scores/metric-plan.ts";
import type { MeasuredScore } from "../scores/score.ts";
import {
  difference,
  isImprovement,
  type Measure,
  type MetricDifference,
  type PairedValue,
} from "./difference.ts";
import { meanOf, momentsOf } from "./moments.ts";
import { type CasePair, type ComparedCase, pairCases } from "./pair-cases.ts";
import { kindOfScores, withNamedMetrics } from "./summarize.ts";
import { isBinary, passValues, type SettledTrial, verdictValues } from "./tally.ts";

export interface ComparedScorecard {
  metrics: readonly MetricPlan[];
  cases: readonly ComparedCase[];
}

export interface ScorecardComparison {
  paired: number;
  /** The cases of either side that have no partner. */
  unpaired: number;
  verdicts: MetricDifference;
  metrics: MetricDifference[];
  warnings: string[];
}

export interface ChangedPair extends PairedValue {
  direction: "IMPROVED" | "REGRESSED";
}

export interface FlakyCase {
  caseId: string;
  passed: number;
  failed: number;
}

const verdicts: Measure = { metric: null, kind: "PASS_FAIL", unit: "RATIO", lowerIsBetter: false };

export function compareScorecards(
  baseline: ComparedScorecard,
  candidate: ComparedScorecard,
): ScorecardComparison {
  const pairs = pairCases(baseline.cases, candidate.cases);
  const unpaired = baseline.cases.length + candidate.cases.length - 2 * pairs.length;
  const compare = (measure: Measure) => difference(measure, pairedValues(measure, pairs));
  const [before, after] = [metricsOf(baseline), metricsOf(candidate)];
  const ofVerdicts = compare(verdicts);

  const warnings = [...onlyIn("baseline", before, after), ...onlyIn("candidate", after, before)];
  if (unpaired > 0) {
    warnings.push(`Left out, with no case of the same input on the other side: ${unpaired}.`);
  }
  if (ofVerdicts.paired < pairs.length) {
    const undecided = pairs.length - ofVerdicts.paired;
    warnings.push(`Left out of the verdicts, as undecided on one side or both: ${undecided}.`);
  }
  return {
    paired: pairs.length,
    unpaired,
    verdicts: ofVerdicts,
    metrics: [...after.values()]
      .filter(({ metric }) => before.has(metric))
      .map((plan) => compare(measureOf(plan, pairs))),
    warnings,
  };
}

/** The pairs behind a difference's `improved` and `regressed`. A null metric is the verdicts. */
export function changedPairs(
  baseline: ComparedScorecard,
  candidate: ComparedScorecard,
  metric: string | null = null,
): ChangedPair[] {
  const pairs = pairCases(baseline.cases, candidate.cases);
  const plan = metric === null ? null : metricsOf(candidate).get(metric);
  if (plan === undefined) return [];
  const measure = plan ? measureOf(plan, pairs) : verdicts;
  return pairedValues(measure, pairs)
    .filter(({ change }) => change !== 0)
    .map((pair) => ({
      ...pair,
      direction: isImprovement(measure, pair.change) ? "IMPROVED" : "REGRESSED",
    }));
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

function metricsOf({ metrics, cases }: ComparedScorecard): Map<string, MetricPlan> {
  const seen = new Set<string>();
  for (const { trials } of cases) {
    for (const { scores } of trials) for (const { metric } of scores) seen.add(metric);
  }
  return new Map(withNamedMetrics(metrics, seen).map((plan) => [plan.metric, plan]));
}

function onlyIn(side: string, own: Map<string, MetricPlan>, other: Map<string, MetricPlan>) {
  const names = [...own.keys()].filter((metric) => !other.has(metric));
  return names.length > 0 ? [`Not compared, as only the ${side} has: ${names.join(", ")}.`] : [];
}

function measuredScores(trials: readonly SettledTrial[], metric: string): MeasuredScore[] {
  return trials.flatMap(({ scores }) =>
    scores.filter((s): s is MeasuredScore => s.metric === metric && s.status === "MEASURED"),
  );
}

function measureOf(plan: MetricPlan, pairs: readonly CasePair[]): Measure {
  const { metric, lowerIsBetter = false } = plan;
  let { kind } = plan;
  if (kind === null) {
    const scores = pairs.flat().flatMap(({ trials }) => measuredScores(trials, metric));
    kind = kindOfScores({
      measured: scores.length,
      labelled: scores.filter(({ label }) => label !== undefined).length,
      binary: scores.filter(isBinary).length,
    });
  }
  return { metric, kind, unit: kind === "PASS_FAIL" ? "RATIO" : plan.unit, lowerIsBetter };
}

function caseValue({ metric, kind }: Measure, { trials }: ComparedCase): number | null {
  const scores = metric === null ? undefined : measuredScores(trials, metric);
  const values = !scores
    ? verdictValues(trials)
    : kind === "PASS_FAIL"
      ? passValues(scores)
      : scores.map(({ value }) => value);
  return values.length > 1 ? meanOf(momentsOf(values)) : (values[0] ?? null);
}

function pairedValues(measure: Measure, pairs: readonly CasePair[]): PairedValue[] {
  return pairs.flatMap(([before, after]) => {
    const [baseline, candidate] = [caseValue(measure, before), caseValue(measure, after)];
    if (baseline === null || candidate === null) return [];
    const ids = { baselineCaseId: before.caseId, candidateCaseId: after.caseId };
    return [{ ...ids, baseline, candidate, change: changeBetween(baseline, candidate) }];
  });
}

/** Rounding error is no change, and 0.8 - 0.7 is the same change as 0.9 - 0.8. */
function changeBetween(baseline: number, candidate: number): number {
  const change = candidate - baseline;
  if (Math.abs(change) <= 1e-14 * Math.abs(baseline)) return 0;
  return Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, Number(change.toPrecision(12))));
}
