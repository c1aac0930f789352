import type { MetricKind, MetricUnit } from "../scores/metric-plan.ts";
import { anytimePValue, widened } from "./anytime.ts";
import { formatDelta, formatInterval, formatPValue, formatValue } from "./format.ts";
import type { ConfidenceInterval } from "./intervals.ts";
import { addCase, emptyMoments, type Moments, meanOf } from "./moments.ts";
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
  baseline: number;
  candidate: number;
  /** Candidate minus baseline. */
  change: number;
}

export function isImprovement({ lowerIsBetter }: Measure, change: number): boolean {
  return lowerIsBetter ? change < 0 : change > 0;
}

/** All that a difference needs of its pairs, in room that does not grow with their number. */
export interface PairSums {
  baseline: Moments;
  candidate: Moments;
  changes: Moments;
  up: number;
  down: number;
  /** What holds for every value on both sides. */
  allZero: boolean;
  allBinary: boolean;
  allShares: boolean;
}

export function emptyPairSums(): PairSums {
  const [baseline, candidate, changes] = [emptyMoments(), emptyMoments(), emptyMoments()];
  return {
    baseline,
    candidate,
    changes,
    up: 0,
    down: 0,
    allZero: true,
    allBinary: true,
    allShares: true,
  };
}

export function addPair(sums: PairSums, { baseline, candidate, change }: PairedValue): void {
  addCase(sums.baseline, [baseline]);
  addCase(sums.candidate, [candidate]);
  addCase(sums.changes, [change]);
  if (change > 0) sums.up++;
  if (change < 0) sums.down++;
  sums.allZero &&= baseline === 0 && candidate === 0;
  sums.allBinary &&= (baseline === 0 || baseline === 1) && (candidate === 0 || candidate === 1);
  sums.allShares &&= Math.min(baseline, candidate) >= 0 && Math.max(baseline, candidate) <= 1;
}

/**
 * `cases` is how many there were to compare. Each of several `comparisons` with one baseline is
 * another chance of a false alarm, so its p-value and interval are corrected for their number.
 * They are widened too if either side `stopped` early.
 */
export function difference(
  measure: Measure,
  sums: PairSums,
  cases: number,
  { comparisons = 1, stopped = false } = {},
): MetricDifference {
  const { changes, up, down } = sums;
  const tested = test(measure, sums, comparisons);
  const { pValue: alone, interval } = stopped ? allowingForStop(tested, measure, sums) : tested;
  const pValue = alone === null ? null : Math.min(1, alone * comparisons);

  const hasMean = measure.kind !== "CATEGORICAL";
  const delta = hasMean ? meanOf(changes) : null;
  const lean = delta ?? up - down;
  const direction = lean === 0 ? null : isImprovement(measure, lean) ? "BETTER" : "WORSE";
  const conclusion = direction && pValue !== null && pValue <= 0.05 ? direction : "UNCLEAR";
  const figures = {
    metric: measure.metric,
    unit: measure.unit,
    paired: changes.cases,
    baseline: hasMean ? meanOf(sums.baseline) : null,
    candidate: hasMean ? meanOf(sums.candidate) : null,
    delta,
    interval,
    improved: measure.lowerIsBetter ? down : up,
    regressed: measure.lowerIsBetter ? up : down,
    pValue,
    direction,
    conclusion,
    casesNeeded: hasMean && conclusion === "UNCLEAR" ? casesNeeded(changes, comparisons) : null,
  } as const;
  const [some, all] = [figures.paired, cases].map((count) => count.toLocaleString("en-US"));
  const partial = figures.paired > 0 && figures.paired < cases;
  const coverage = partial ? `Only ${some} of ${all} cases could be compared. ` : "";
  return { ...figures, summary: coverage + inWords(figures) };
}

function test({ kind, unit }: Measure, sums: PairSums, comparisons: number): TestResult {
  const { changes, up, down } = sums;
  if (changes.cases === 0) return { pValue: null, interval: null };
  if (kind === "CATEGORICAL") {
    return { pValue: sums.allZero ? null : signTest(up, down), interval: null };
  }
  if (kind === "PASS_FAIL" && sums.allBinary) return mcNemar(up, down, changes.cases, comparisons);
  // A script names no unit. As in its summary, values that vary within 0..1 are taken for shares.
  const isShare = unit === "RATIO" || (unit === "NUMBER" && sums.allShares && up + down > 0);
  return pairedTTest(changes, isShare ? { low: -1, high: 1 } : undefined, comparisons);
}

function allowingForStop({ pValue, interval }: TestResult, { unit }: Measure, sums: PairSums) {
  const { changes } = sums;
  const range = unit === "RATIO" ? { low: -1, high: 1 } : undefined;
  return {
    pValue: pValue === null ? null : anytimePValue(pValue, changes.cases),
    interval: widened(interval, meanOf(changes), changes.cases, range),
  };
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
