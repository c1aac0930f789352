import type { MetricKind, MetricPlan, MetricUnit } from "../scores/metric-plan.ts";
import type { UnmeasuredScore } from "../scores/score.ts";
import { anytimeInterval, widened } from "./anytime.ts";
import { type CauseSummary, summarizeCauses } from "./causes.ts";
import { type HistogramBin, histogramOf } from "./histogram.ts";
import { type ConfidenceInterval, meanInterval, rangeOf, rateInterval } from "./intervals.ts";
import { type Moments, meanOf } from "./moments.ts";
import { passAtK, type TrialSummary } from "./pass-at-k.ts";
import {
  emptyMetricTally,
  type MetricTally,
  mostNames,
  stopsEarly,
  type Tally,
  tallyKey,
} from "./tally.ts";

export interface VerdictSummary {
  pass: number;
  fail: number;
  undecided: number;
  passRate: number | null;
  interval: ConfidenceInterval | null;
}

export interface LabelCount {
  label: string;
  count: number;
}

export interface MetricSummary {
  metric: string;
  kind: MetricKind;
  unit: MetricUnit;
  /** The judge of a criterion, or the script of a named score. */
  parent: string | null;
  lowerIsBetter: boolean;
  measured: number;
  /** Of a script: the further trials in which it gave only scores with names of their own. */
  namedOnly?: number;
  skipped: number;
  /** The part of `skipped` to which the metric does not apply. */
  notApplicable: number;
  errored: number;
  passed: number;
  mean: number | null;
  passRate: number | null;
  interval: ConfidenceInterval | null;
  histogram: HistogramBin[] | null;
  distribution: LabelCount[] | null;
  mode: string | null;
  pairwise?: PairwiseSummary;
}

export interface Summary {
  verdicts: VerdictSummary;
  metrics: MetricSummary[];
  trials: TrialSummary[];
  causes: CauseSummary[];
  /** Set when it is of a run that stopped early. */
  partial?: true;
}

type TalliedMetric = { plan: MetricPlan; entry: MetricTally };

const ordinaryIntervals = { rate: rateInterval, mean: meanInterval };
type Intervals = typeof ordinaryIntervals;

function anytimeIntervals(trials: number): Intervals {
  return {
    rate({ sum, count }: Moments) {
      const hits = Number(sum) / trials;
      return count === 0 ? null : anytimeInterval({ hits, misses: count / trials - hits });
    },
    mean: (values, range) =>
      widened(meanInterval(values, range), meanOf(values), values.cases, range),
  };
}

export function summarize(
  tally: Tally,
  plan: { metrics: readonly MetricPlan[]; trials: number },
): Summary {
  const tallied = talliedMetrics(tally, plan.metrics);
  const intervals = stopsEarly(tally) ? anytimeIntervals(plan.trials) : ordinaryIntervals;
  return {
    ...(stopsEarly(tally) && { partial: true }),
    verdicts: {
      pass: tally.verdicts.PASS,
      fail: tally.verdicts.FAIL,
      undecided: tally.verdicts.UNDECIDED,
      passRate: meanOf(tally.passes),
      interval: intervals.rate(tally.passes),
    },
    metrics: tallied.map((each) => ({
      ...summarizeMetric(each, intervals),
      ...(each.plan.pairwise && { pairwise: pairwiseSummary(tally, each.plan) }),
    })),
    trials: Array.from({ length: plan.trials }, (_, index) => passAtK(tally.outcomes, index + 1)),
    causes: summarizeCauses(
      tallied.map(({ plan: { metric, parent }, entry: { causes } }) => ({
        metric,
        step: parent ?? metric,
        causes,
      })),
    ),
  };
}

/** The selected graders and judges that have no measured score. */
export function measuredNothing(summary: {
  metrics: readonly Pick<
    MetricSummary,
    "metric" | "parent" | "measured" | "notApplicable" | "skipped" | "errored"
  >[];
  partial?: boolean | undefined;
}): string[] {
  const measuring = new Set(
    summary.metrics.filter(({ measured }) => measured > 0).map((m) => m.parent ?? m.metric),
  );
  return (
    summary.metrics
      .filter(({ parent, measured }) => !parent && measured === 0)
      // The cases that it applies to may all be among those that never ran.
      .filter((each) => !summary.partial || each.skipped + each.errored > each.notApplicable)
      // A judge's parts speak for it only where it has no overall score to give.
      .filter(
        ({ metric, notApplicable }) =>
          !measuring.has(metric) || (metric.startsWith("judge:") && notApplicable === 0),
      )
      .map(({ metric }) => metric)
  );
}

/** The plan, with each script followed by those of `seen` that it named itself. */
export function withNamedMetrics(
  planned: readonly MetricPlan[],
  seen: Iterable<string>,
): MetricPlan[] {
  const known = new Set(planned.map(({ metric }) => metric));
  const unplanned = [...seen].filter((metric) => !known.has(metric)).sort();
  return planned.flatMap((plan) => [
    plan,
    ...unplanned
      .filter((metric) => plan.kind === null && metric.startsWith(`${plan.metric}:`))
      .slice(0, mostNames)
      .map((metric) => ({ ...plan, metric, parent: plan.metric })),
  ]);
}

/** A script's kind follows from its scores. */
export function kindOfScores(counts: {
  measured: number;
  labelled: number;
  binary: number;
}): MetricKind {
  if (counts.labelled > 0) return "CATEGORICAL";
  return counts.measured > 0 && counts.binary === counts.measured ? "PASS_FAIL" : "NUMERIC";
}

function talliedMetrics(tally: Tally, planned: readonly MetricPlan[]): TalliedMetric[] {
  const entries = { ...tally.metrics, ...tally.named };
  const named = Object.keys(tally.named).map((key) => key.slice(tallyKey("").length));
  return withNamedMetrics(planned, named).map((plan) => ({
    plan,
    entry: entries[tallyKey(plan.metric)] ?? emptyMetricTally(),
  }));
}

function summarizeMetric({ plan, entry }: TalliedMetric, intervals: Intervals): MetricSummary {
  const measured = entry.values.count;
  const kind = plan.kind ?? kindOfScores({ ...entry, measured });
  const unit = kind === "PASS_FAIL" ? "RATIO" : plan.unit;
  const countOf = (status: UnmeasuredScore["status"]) =>
    Object.values(entry.causes).reduce((sum, c) => sum + (c.status === status ? c.count : 0), 0);
  const summary: MetricSummary = {
    metric: plan.metric,
    kind,
    unit,
    parent: plan.parent ?? null,
    lowerIsBetter: plan.lowerIsBetter ?? false,
    measured,
    ...(entry.namedOnly && { namedOnly: entry.namedOnly }),
    skipped: countOf("SKIPPED"),
    notApplicable: entry.causes.NOT_APPLICABLE?.count ?? 0,
    errored: countOf("ERROR"),
    passed: Number(entry.passes.sum),
    mean: meanOf(entry.values),
    passRate: meanOf(entry.passes),
    interval: null,
    histogram: null,
    distribution: null,
    mode: null,
  };
  if (kind === "PASS_FAIL") return { ...summary, interval: intervals.rate(entry.passes) };
  if (kind === "CATEGORICAL") return { ...summary, mean: null, ...summarizeLabels(entry) };
  if (!entry.grid) return summary;
  const { min, max } = entry.grid;
  // A script names no unit, but values that vary within 0..1 are taken for shares.
  const range = rangeOf(unit) ?? (min < max ? rangeOf("RATIO") : undefined);
  const inRange = range && min >= range.low && max <= range.high;
  return {
    ...summary,
    interval: intervals.mean(entry.values, inRange ? range : undefined),
    histogram: histogramOf(entry.grid, unit),
  };
}

function summarizeLabels(entry: MetricTally): Pick<MetricSummary, "distribution" | "mode"> {
  const distribution = Object.values(entry.labels)
    .sort((a, b) => a.value - b.value || b.count - a.count || (a.label < b.label ? -1 : 1))
    .map(({ label, count }) => ({ label, count }));
  const most = Math.max(0, ...distribution.map(({ count }) => count));
  const others = distribution.reduce((left, { count }) => left - count, entry.labelled);
  // Past the limit on labels, the most frequent one may be among those that were not kept.
  const mode = others < most ? distribution.find(({ count }) => count === most) : undefined;
  if (others > 0) distribution.push({ label: "(other labels)", count: others });
  return { distribution, mode: mode?.label ?? null };
}

export interface PairwiseSummary {
  wins: number;
  ties: number;
  losses: number;
  /** The part of `ties` in which the two orders gave different answers. */
  orderChanged: number;
}

function pairwiseSummary({ metrics }: Tally, { metric }: MetricPlan): PairwiseSummary {
  const labels = Object.values(metrics[tallyKey(metric)]?.labels ?? {});
  const count = (wanted: string) => labels.find(({ label }) => label === wanted)?.count ?? 0;
  const consistent = metrics[tallyKey(`${metric}:consistent`)]?.passes;
  return {
    wins: count("win"),
    ties: count("tie"),
    losses: count("loss"),
    orderChanged: consistent ? consistent.count - Number(consistent.sum) : 0,
  };
}
