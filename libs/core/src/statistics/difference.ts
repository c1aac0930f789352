import type { MetricKind, MetricUnit } from "../scores/metric-plan.ts";
import { formatDelta, formatInterval, formatPValue, formatValue } from "./format.ts";
import type { ConfidenceInterval } from "./intervals.ts";
import { type Moments, meanOf, momentsOf } from "./moments.ts";
import { casesNeeded, mcNemar, pairedTTest, signTest, type TestResult } from "./paired-tests.ts";

export interface MetricDifference {
  /** Null for the verdicts. */
  metric: string | null;
  unit: MetricUnit;
  /** The cases that were measured on both sides. Every figure here is over those. */
  paired: number;
  baseline: number | null;
  candidate: number | null;
  delta: number | null;
  interval: ConfidenceInterval | null;
  improved: number;
  regressed: number;
  pValue: number | null;
  /** The way it leans, however weakly. */
  direction: "BETTER" | "WORSE" | null;
  conclusion: "BETTER" | "WORSE" | "UNCLEAR";
  casesNeeded: number | null;
  summary: string;
}

/** What is compared: the verdicts or one metric. */
export interface Measure {
  metric: string | null;
  kind: MetricKind;
  unit: MetricUnit;
  lowerIsBetter: boolean;
}

/** One case's mean over its measured trials, on each side. */
export interface PairedValue {
  baselineCaseId: string;
  candidateCaseId: string;
  baseline: number;
  candidate: number;
  /** Candidate minus baseline. */
  change: number;
}

export function isImprovement({ lowerIsBetter }: Measure, change: number): boolean {
  return lowerIsBetter ? change < 0 : change > 0;
}

export function difference(measure: Measure, values: readonly PairedValue[]): MetricDifference {
  const changes = momentsOf(values.map(({ change }) => change));
  const up = values.filter(({ change }) => change > 0).length;
  const down = values.filter(({ change }) => change < 0).length;
  const { pValue, interval } = test(measure, values, changes, up, down);

  const hasMean = measure.kind !== "CATEGORICAL";
  const delta = hasMean ? meanOf(changes) : null;
  const lean = delta ?? up - down;
  const direction = lean === 0 ? null : isImprovement(measure, lean) ? "BETTER" : "WORSE";
  const conclusion = direction && pValue !== null && pValue <= 0.05 ? direction : "UNCLEAR";
  const figures = {
    metric: measure.metric,
    unit: measure.unit,
    paired: values.length,
    baseline: hasMean ? meanOf(momentsOf(values.map(({ baseline }) => baseline))) : null,
    candidate: hasMean ? meanOf(momentsOf(values.map(({ candidate }) => candidate))) : null,
    delta,
    interval,
    improved: measure.lowerIsBetter ? down : up,
    regressed: measure.lowerIsBetter ? up : down,
    pValue,
    direction,
    conclusion,
    casesNeeded: hasMean && conclusion === "UNCLEAR" ? casesNeeded(changes) : null,
  } as const;
  return { ...figures, summary: inWords(figures) };
}

function test(
  { kind, unit }: Measure,
  values: readonly PairedValue[],
  changes: Moments,
  up: number,
  down: number,
): TestResult {
  const every = (holds: (value: number) => boolean) =>
    values.every(({ baseline, candidate }) => holds(baseline) && holds(candidate));
  if (values.length === 0) return { pValue: null, interval: null };
  if (kind === "CATEGORICAL") {
    return { pValue: every((value) => value === 0) ? null : signTest(up, down), interval: null };
  }
  if (kind === "PASS_FAIL" && every((value) => value === 0 || value === 1)) {
    return mcNemar(up, down, values.length);
  }
  return pairedTTest(changes, unit === "RATIO" ? { low: -1, high: 1 } : undefined);
}

function inWords(figures: Omit<MetricDifference, "summary">): string {
  const { unit, conclusion, improved, regressed, interval } = figures;
  if (figures.paired === 0) return "Not compared: no case was measured on both sides.";
  if (figures.pValue === null) return "Not compared: the labels have no order.";
  if (improved + regressed === 0) return "No difference: no paired case changed.";

  const evidence = `${improved} improved, ${regressed} regressed, p = ${formatPValue(figures.pValue)}`;
  if (conclusion === "UNCLEAR") {
    const needed = figures.casesNeeded?.toLocaleString("en-US");
    return `No clear difference${needed ? `: about ${needed} cases would be needed` : ""} (${evidence}).`;
  }
  const word = conclusion === "BETTER" ? "Better" : "Worse";
  if (figures.delta === null) return `${word} (${evidence}).`;
  const move = `from ${formatValue(figures.baseline, unit)} to ${formatValue(figures.candidate, unit)}`;
  const range = interval ? `95% interval ${formatInterval(interval, unit, formatDelta)}; ` : "";
  return `${word}: ${move} (${range}${evidence}).`;
}
