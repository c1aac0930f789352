// Tests and intervals that hold however often they are looked at, and so wherever a run stops.
import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { type ConfidenceInterval, z95 } from "./intervals.ts";

/** Each case adds 1 at most, to the two together. The share is `hits / (hits + misses)`. */
export interface Counts {
  hits: number;
  misses: number;
}

export const flipped = ({ hits, misses }: Counts): Counts => ({ hits: misses, misses: hits });

/** How far the true share might lie from the tested one, in log odds, each with its weight. */
const shifts = [0.1, 0.15, 0.25, 0.2, 0.12, 0.08, 0.05, 0.03, 0.02].map((weight, index) => {
  const shift = 3.2 / 2 ** index;
  return { shift, weight, growth: Math.expm1(shift) };
});

/**
 * Whether the true share is shown to be above `share`. It is a mixture of likelihood ratios
 * (Robbins, 1970). If the share is not above, the chance that it ever says so is at most `risk`.
 */
export function isAbove({ hits, misses }: Counts, share: number, risk: number): boolean {
  let evidence = 0;
  for (const { shift, weight, growth } of shifts)
    evidence += weight * Math.exp(shift * hits - (hits + misses) * Math.log1p(share * growth));
  return evidence * risk >= 1;
}

function lowerBound(counts: Counts, risk: number): number {
  let low = 0;
  for (let step = 0.5; step > 1e-9; step /= 2) if (isAbove(counts, low + step, risk)) low += step;
  return low;
}

/** The shares that `isAbove` has not ruled out, with `risk` on each side. */
export function anytimeInterval(counts: Counts, risk = 0.025): ConfidenceInterval {
  return { low: lowerBound(counts, risk), high: 1 - lowerBound(flipped(counts), risk) };
}

// The two below use the normal mixture of Waudby-Smith et al. (2024), "Time-uniform central limit
// theory and asymptotic confidence sequences". This tunes it to be tightest near 100 cases.
const tuning = 0.08;

/** An ordinary 95% interval of a mean over `cases`, made wide enough for any stop. */
export function widened(
  interval: ConfidenceInterval | null,
  mean: number | null,
  cases: number,
  range: ConfidenceInterval = { low: -Infinity, high: Infinity },
): ConfidenceInterval | null {
  if (!interval || mean === null) return null;
  const spread = cases * tuning;
  const factor = Math.sqrt((1 + 1 / spread) * Math.log((1 + spread) / 0.05 ** 2)) / z95;
  const half = factor * Math.max(mean - interval.low, interval.high - mean);
  return { low: Math.max(range.low, mean - half), high: Math.min(range.high, mean + half) };
}

/** The p-value that goes with `widened`, from an ordinary two-sided one. */
export function anytimePValue(pValue: number, cases: number): number {
  const spread = cases * tuning;
  const z = tQuantile(Math.max(pValue, 1e-300) / 2, 1e9);
  return Math.min(1, Math.sqrt(1 + spread) * Math.exp((-z * z * spread) / (2 * (1 + spread))));
}
