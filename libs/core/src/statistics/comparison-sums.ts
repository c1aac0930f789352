import type { MetricPlan } from "../scores/metric-plan.ts";
import {
  addPair,
  difference,
  emptyPairSums,
  type Measure,
  type MetricDifference,
  type PairSums,
} from "./difference.ts";
import { measuredScores, pairedValue, type TrialPair, verdictMeasure } from "./paired-values.ts";
import { kindOfScores } from "./summarize.ts";
import { isBinary } from "./tally.ts";

export interface ScorecardComparison {
  /** The settled cases of the side that has more: as many as could have been compared. */
  cases: number;
  paired: number;
  /** The cases of either side that have no partner. */
  unpaired: number;
  verdicts: MetricDifference;
  metrics: MetricDifference[];
  warnings: string[];
}

/** What a gate keeps of its comparison, which so outlasts the baseline. */
export interface GateComparison extends ScorecardComparison {
  baselineName: string;
  /** The ids of the first cases whose verdict regressed. */
  regressedCases: string[];
}

/** A script's kind follows from its scores, so it is summed both ways until the last pair. */
class MetricSums {
  readonly #passes = emptyPairSums();
  readonly #values = emptyPairSums();
  readonly #counts = { measured: 0, labelled: 0, binary: 0 };

  constructor(private readonly plan: MetricPlan) {}

  add(pair: TrialPair): void {
    const { metric, kind } = this.plan;
    if (kind === null || kind === "PASS_FAIL")
      add(this.#passes, { metric, kind: "PASS_FAIL" }, pair);
    if (kind !== "PASS_FAIL") add(this.#values, { metric, kind: "NUMERIC" }, pair);
    if (kind !== null) return;
    for (const score of measuredScores(pair.flat(), metric)) {
      this.#counts.measured++;
      if (score.label !== undefined) this.#counts.labelled++;
      if (isBinary(score)) this.#counts.binary++;
    }
  }

  measure(): Measure {
    const { metric, unit, lowerIsBetter = false } = this.plan;
    const kind = this.plan.kind ?? kindOfScores(this.#counts);
    return { metric, kind, unit: kind === "PASS_FAIL" ? "RATIO" : unit, lowerIsBetter };
  }

  difference(cases: number, stopped: boolean): MetricDifference {
    const measure = this.measure();
    return difference(measure, measure.kind === "PASS_FAIL" ? this.#passes : this.#values, cases, {
      stopped,
    });
  }
}

function add(sums: PairSums, measure: Pick<Measure, "metric" | "kind">, pair: TrialPair): void {
  const value = pairedValue(measure, pair);
  if (value) addPair(sums, value);
}

const namesNotIn = (own: readonly MetricPlan[], other: readonly MetricPlan[]) =>
  own.map(({ metric }) => metric).filter((name) => !other.some(({ metric }) => metric === name));

/** Says which cases a difference does not cover. */
export function leftOut(
  { metric, paired: measured }: MetricDifference,
  paired: number,
  unpaired: number,
): string[] {
  const warnings: string[] = [];
  if (unpaired > 0)
    warnings.push(`Left out, with no case of the same input on the other side: ${unpaired}.`);
  if (measured < paired) {
    const why = metric === null ? "the verdicts, as undecided" : `${metric}, as unmeasured`;
    warnings.push(`Left out of ${why} on one side or both: ${paired - measured}.`);
  }
  return warnings;
}

/** A comparison that takes its pairs one at a time, and keeps none of them. */
export class ComparisonSums {
  #paired = 0;
  readonly #verdicts = emptyPairSums();
  readonly #metrics: MetricSums[];
  readonly #warnings: string[];

  /** Each side's metrics, with those that its scripts named. */
  constructor(before: readonly MetricPlan[], after: readonly MetricPlan[]) {
    const alone = { baseline: namesNotIn(before, after), candidate: namesNotIn(after, before) };
    this.#metrics = after
      .filter(({ metric }) => !alone.candidate.includes(metric))
      .map((plan) => new MetricSums(plan));
    this.#warnings = Object.entries(alone)
      .filter(([, names]) => names.length > 0)
      .map(([side, names]) => `Not compared, as only the ${side} has: ${names.join(", ")}.`);
  }

  add(pair: TrialPair): void {
    this.#paired++;
    add(this.#verdicts, verdictMeasure, pair);
    for (const metric of this.#metrics) metric.add(pair);
  }

  /** The verdicts, and then each metric that both sides have. */
  measures(): [Measure, ...Measure[]] {
    return [verdictMeasure, ...this.#metrics.map((metric) => metric.measure())];
  }

  /** It takes the number of settled cases on each side, and whether either stopped early. */
  finish(baseline: number, candidate: number, stopped = false): ScorecardComparison {
    const [paired, cases] = [this.#paired, Math.max(baseline, candidate)];
    const unpaired = baseline + candidate - 2 * paired;
    const verdicts = difference(verdictMeasure, this.#verdicts, cases, { stopped });
    const warnings = [...this.#warnings, ...leftOut(verdicts, paired, unpaired)];
    const metrics = this.#metrics.map((metric) => metric.difference(cases, stopped));
    return { cases, paired, unpaired, verdicts, metrics, warnings };
  }
}
