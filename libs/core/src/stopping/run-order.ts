import { shuffled } from "../statistics/shuffle.ts";
import { casesIn, ordinalOf, trialAt } from "../trials.ts";

interface Run {
  total: number;
  plan: { trials: number; seed?: number | undefined };
}

const orders = new WeakMap<Run, Int32Array>();

/** The ordinal of the case that runs in that place: the dataset's order, unless the run has a seed. */
export function caseInPlace(run: Run, place: number): number {
  const { seed, trials } = run.plan;
  if (seed === undefined) return place;
  const order = orders.get(run) ?? shuffled(casesIn(run.total, trials), seed);
  orders.set(run, order);
  return order[place] ?? place;
}

/** The ordinals of a range of the scheduler's, which counts trials in the order in which they run. */
export function ordinalsIn(run: Run, { from, to }: { from: number; to: number }): number[] {
  const { trials } = run.plan;
  return Array.from({ length: to - from }, (_, index) => {
    const { caseOrdinal: place, trial } = trialAt(from + index, trials);
    return ordinalOf(caseInPlace(run, place), trial, trials);
  });
}
