export * from "./calibrate.ts";
export type { CauseSummary } from "./causes.ts";
export * from "./compare-scorecards.ts";
export * from "./comparison-sums.ts";
export * from "./corrected-rate.ts";
export {
  addPair,
  difference,
  emptyPairSums,
  type Measure,
  type MetricDifference,
} from "./difference.ts";
export * from "./evaluate-gate.ts";
export * from "./format.ts";
export type { HistogramBin } from "./histogram.ts";
export { type ConfidenceInterval, wilsonInterval } from "./intervals.ts";
export { fleissKappa, type PeopleAgreement } from "./kappa.ts";
export { addCase, emptyMoments, meanOf } from "./moments.ts";
export * from "./pair-cases.ts";
export {
  type CaseChange,
  caseMean,
  caseValue,
  changeOf,
  changeOfMeans,
  measuredScores,
  pairOfMeans,
  type TrialPair,
  verdictMeasure,
} from "./paired-values.ts";
export type { TrialSummary } from "./pass-at-k.ts";
export type { SampledCase } from "./powered-mean.ts";
export {
  type LabelCount,
  type MetricSummary,
  measuredNothing,
  type PairwiseSummary,
  type Summary,
  summarize,
  type VerdictSummary,
  withNamedMetrics,
} from "./summarize.ts";
export {
  emptyTally,
  metricPasses,
  type SettledTrial,
  stopsEarly,
  type Tally,
  type TrialNote,
  tallyCase,
} from "./tally.ts";
