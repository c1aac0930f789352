import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import type { MetricUnit } from "../scores/metric-plan.ts";
import { type Moments, meanOf, varianceOfMean } from "./moments.ts";

/** Always 95%. */
export interface ConfidenceInterval {
  low: number;
  high: number;
}

export const z95 = 1.959963984540054;

/** What each of several comparisons may leave in a tail, so that all hold together at 95% (Bonferroni). */
const tailOf = (comparisons: number) => 0.025 / comparisons;

/** With that many degrees of freedom, t is the normal distribution to seven digits. */
export const zFor = (comparisons: number) =>
  comparisons === 1 ? z95 : tQuantile(1 - tailOf(comparisons), 1e8);

/** Wilson (1927), without continuity correction. */
export function wilsonInterval(rate: number, size: number, z = z95): ConfidenceInterval {
  const weight = z ** 2 / size;
  const centre = (rate + weight / 2) / (1 + weight);
  const half = (z * Math.sqrt((rate * (1 - rate) + weight / 4) / size)) / (1 + weight);
  return { low: rate === 0 ? 0 : centre - half, high: rate === 1 ? 1 : centre + half };
}

/**
 * Wilson's interval on the effective sample size (Kish): the number of cases when a case's trials
 * always agree, and at most the number of trials when they are independent.
 */
export function rateInterval(passes: Moments): ConfidenceInterval | null {
  const rate = meanOf(passes);
  if (rate === null) return null;
  const least = passes.count ** 2 / passes.countSquares;
  const variance = varianceOfMean(passes);
  const effective = variance ? (rate * (1 - rate)) / variance : least;
  return wilsonInterval(rate, Math.min(passes.count, Math.max(least, effective)));
}

/** Student's t interval, cut to the range that the values can take. Null when spread is unknown. */
export function meanInterval(
  values: Moments,
  range?: ConfidenceInterval,
  comparisons = 1,
): ConfidenceInterval | null {
  const mean = meanOf(values);
  const variance = varianceOfMean(values);
  if (mean === null || variance === null || !Number.isFinite(variance)) return null;
  const { low, high } = range ?? { low: -Infinity, high: Infinity };
  if (variance > 0) {
    const half = tQuantile(1 - tailOf(comparisons), values.cases - 1) * Math.sqrt(variance);
    return { low: Math.max(low, mean - half), high: Math.min(high, mean + half) };
  }
  if (!Number.isFinite(high - low)) return null;
  // Equal values do not prove a constant: this share of cases could lie anywhere in the range.
  const unseen = wilsonInterval(0, values.cases, zFor(comparisons)).high;
  return { low: mean - unseen * (mean - low), high: mean + unseen * (high - mean) };
}

export function rangeOf(unit: MetricUnit): ConfidenceInterval | undefined {
  if (unit === "NUMBER") return undefined;
  return { low: 0, high: unit === "RATIO" ? 1 : Infinity };
}
