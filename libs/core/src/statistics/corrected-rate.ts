import { sum } from "../lists.ts";
import { countOf } from "./format.ts";
import { type ConfidenceInterval, rateInterval, z95 } from "./intervals.ts";
import { addCase, emptyMoments, type Moments, meanOf } from "./moments.ts";
import { type Judged, labelsToHalve, poweredMean, type SampledCase } from "./powered-mean.ts";

/** Below this many labelled cases, the weight and the interval are too unsteady to show. */
export const leastSampledCases = 30;

export interface Estimate {
  rate: number;
  interval: ConfidenceInterval;
}

export interface CorrectedRate extends Estimate {
  labelled: number;
  weight: number;
  /** What the sample's labels give without the judge. */
  labelsAlone: Estimate;
  /** Of the outputs that people passed, the share that the judge passed. Null over nothing. */
  sensitivity: Estimate | null;
  /** The same for those that people failed. */
  specificity: Estimate | null;
  labelsToHalve: number | null;
}

export interface CorrectedDifference {
  delta: number;
  interval: ConfidenceInterval;
  labelled: number;
  weight: number;
  conclusion: "BETTER" | "WORSE" | "UNCLEAR";
  labelsToHalve: number | null;
}

/**
 * A small sample may hold none of a judge's rare errors, and would then take it for perfect. So the
 * variance is raised as by two more of them (after Bonett and Price, 2012).
 */
const unseenErrors = (labelled: number) => 2 / labelled ** 2;

/** Agresti and Coull (1998), which holds near 0 and 1 where Wald's and even Wilson's fall short. */
function agrestiCoull(rate: number, size: number): ConfidenceInterval {
  const padded = size + z95 ** 2;
  const centre = (rate * size + z95 ** 2 / 2) / padded;
  const half = z95 * Math.sqrt((centre * (1 - centre)) / padded);
  return { low: Math.max(0, centre - half), high: Math.min(1, centre + half) };
}

/** `passes` are the judge's, of all trials. In the sample a pass is 1, a fail 0, and a tie between people ½. */
export function correctRate(passes: Moments, sample: readonly SampledCase[]): CorrectedRate {
  const judged = { moments: passes, squares: Number(passes.sum) };
  const powered = poweredMean(judged, sample);
  const { weight, labelled, people } = powered;
  const rate = Math.min(1, Math.max(0, powered.estimate));

  const independent = (people.mean * (1 - people.mean)) / people.variance || sample.length;
  const aloneSize = Math.min(labelled, Math.max(sample.length, independent));
  const variance = powered.variance + weight ** 2 * unseenErrors(labelled);
  const size = weight > 0 ? Math.max(aloneSize, (rate * (1 - rate)) / variance) : aloneSize;
  const interval = agrestiCoull(rate, size);
  return {
    rate,
    interval,
    labelled,
    weight,
    labelsAlone: { rate: people.mean, interval: agrestiCoull(people.mean, aloneSize) },
    sensitivity: agreementOn(1, sample),
    specificity: agreementOn(0, sample),
    labelsToHalve: labelsToHalve(judged, powered, ((interval.high - interval.low) / 2 / z95) ** 2),
  };
}

function agreementOn(answer: 0 | 1, sample: readonly SampledCase[]): Estimate | null {
  const agreed = emptyMoments();
  for (const { labelled } of sample) {
    const rows = labelled.filter(({ people }) => people === answer);
    addCase(
      agreed,
      rows.map(({ judge }) => Number(judge === answer)),
    );
  }
  return rateOf(agreed);
}

export function rateOf(passes: Moments): Estimate | null {
  const [rate, interval] = [meanOf(passes), rateInterval(passes)];
  return rate === null || interval === null ? null : { rate, interval };
}

export function describeHalving(more: number | null, unit: "label" | "pair"): string {
  return more === null
    ? "Halving the interval would take more cases, and not only more labels."
    : `About ${countOf(more, `more ${unit}`)} would halve the interval.`;
}

/** Every value is the candidate's less the baseline's, for the same trial of the same case. */
export function correctDifference(
  judged: Judged,
  sample: readonly SampledCase[],
): CorrectedDifference {
  const powered = poweredMean(judged, sample);
  const { weight, labelled } = powered;
  const within = (value: number) => Math.min(1, Math.max(-1, value));
  const delta = within(powered.estimate);
  const variance = powered.variance + unseenErrors(sample.length);
  const half = z95 * Math.sqrt(variance);
  const interval = { low: within(delta - half), high: within(delta + half) };
  return {
    delta,
    interval,
    labelled,
    weight,
    conclusion: interval.low > 0 ? "BETTER" : interval.high < 0 ? "WORSE" : "UNCLEAR",
    labelsToHalve: labelsToHalve(judged, powered, variance),
  };
}

/**
 * The judge's pass rate in the sample, if it is too far from that of all trials for a random draw.
 * By Chernoff's bound, fewer than one true sample in 10,000 is turned away.
 */
export function unlikelyShare(passes: Moments, sample: readonly SampledCase[]): number | null {
  const rate = meanOf(passes) ?? 0;
  const judge = sample.flatMap(({ labelled }) => labelled.map((row) => row.judge));
  const share = sum(judge) / judge.length;
  const part = (seen: number, due: number) => (seen === 0 ? 0 : seen * Math.log(seen / due));
  const divergence = part(share, rate) + part(1 - share, 1 - rate);
  return sample.length * divergence > Math.log(20_000) ? share : null;
}
