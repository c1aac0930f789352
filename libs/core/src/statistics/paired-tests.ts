import betainc from "@stdlib/math-base-special-betainc";
import tCdf from "@stdlib/stats-base-dists-t-cdf";
import { type ConfidenceInterval, meanInterval, zFor } from "./intervals.ts";
import { type Moments, meanOf, varianceOfMean } from "./moments.ts";

export interface TestResult {
  pValue: number | null;
  interval: ConfidenceInterval | null;
}

/** The exact two-sided sign test, which on pass/fail pairs is McNemar's. */
export function signTest(up: number, down: number): number {
  if (Math.abs(up - down) <= 1) return 1;
  // The binomial tail as an incomplete beta function, which keeps its digits however small it is.
  return Math.min(1, 2 * betainc(0.5, Math.max(up, down), Math.min(up, down) + 1));
}

export function mcNemar(up: number, down: number, pairs: number, comparisons = 1): TestResult {
  const z = zFor(comparisons);
  const pValue = signTest(up, down);
  const interval = {
    low: 0 - scoreBound(down, up, pairs, z),
    high: scoreBound(up, down, pairs, z),
  };
  // Far out in the tail the score interval is too wide, and reaches a side that the exact test rules out.
  if (comparisons > 1 && pValue * comparisons <= 0.05) {
    if (up > down) interval.low = Math.max(0, interval.low);
    else interval.high = Math.min(0, interval.high);
  }
  return { pValue, interval };
}

/**
 * The upper end of Tango's (1998) score interval for a difference of paired rates. The continuity
 * correction makes it leave out 0 when the exact test rejects.
 */
function scoreBound(up: number, down: number, pairs: number, z: number): number {
  let [low, high] = [(up - down) / pairs, 1];
  for (let step = 0; step < 50; step++) {
    const delta = (low + high) / 2;
    const linear = (2 * pairs - up + down) * delta - up - down;
    const root = Math.sqrt(Math.max(0, linear ** 2 + 8 * pairs * down * delta * (1 - delta)));
    const variance = (root - linear) / 2 + pairs * delta * (1 - delta);
    if (pairs * delta - (up - down) - 1 > z * Math.sqrt(variance)) high = delta;
    else low = delta;
  }
  return high;
}

export function pairedTTest(
  changes: Moments,
  range?: ConfidenceInterval,
  comparisons = 1,
): TestResult {
  const mean = meanOf(changes);
  const variance = varianceOfMean(changes);
  if (mean === null) return { pValue: null, interval: null };
  if (mean === 0) return { pValue: 1, interval: meanInterval(changes, range, comparisons) };
  // Equal changes have no spread to divide by. Their shared direction is still evidence.
  if (!variance) return { pValue: signTest(changes.cases, 0), interval: null };
  const t = Math.abs(mean) / Math.sqrt(variance);
  return {
    pValue: 2 * tCdf(-t, changes.cases - 1),
    interval: meanInterval(changes, range, comparisons),
  };
}

const z80 = 0.8416212335729143;

/** The cases that would show a difference of this size four times in five, to two digits. */
export function casesNeeded(changes: Moments, comparisons = 1): number | null {
  const mean = meanOf(changes);
  const variance = varianceOfMean(changes);
  if (!mean || variance === null) return null;
  const estimate = ((zFor(comparisons) + z80) ** 2 * variance * changes.cases) / mean ** 2;
  // No sign test reaches 0.05 on fewer than six pairs, and a stricter one needs more.
  const needed = Math.max(estimate, changes.cases + 1, Math.ceil(Math.log2(40 * comparisons)));
  if (!(needed < 1e9)) return null;
  const step = 10 ** Math.max(0, Math.floor(Math.log10(needed)) - 1);
  return Math.ceil(needed / step) * step;
}

/** Holm's (1979) adjusted p-values, in the order given. */
export function holm(pValues: readonly number[]): number[] {
  const adjusted = [...pValues];
  let floor = 0;
  for (const [rank, [index, p]] of [...pValues.entries()].sort((a, b) => a[1] - b[1]).entries()) {
    floor = Math.max(floor, Math.min(1, p * (pValues.length - rank)));
    adjusted[index] = floor;
  }
  return adjusted;
}
