import type { MetricPlan } from "../scores/metric-plan.ts";
import { addCounts, mergeTally } from "../statistics/merge-tally.ts";
import { type Summary, summarize } from "../statistics/summarize.ts";
import { emptyTally, type Tally, tallyKey } from "../statistics/tally.ts";
import { lowPassRate } from "../warnings/findings.ts";

/** Why a sampled trace was never scored. */
export type Unscored = "budget" | "backlog" | "stopped" | "deleted";

const unscoredWords: Record<Unscored, string> = {
  budget: "the budget was spent",
  backlog: "no worker took them in time",
  stopped: "the monitor was stopped",
  deleted: "they were deleted",
};

/** Such as `12 unscored as the budget was spent`, for each cause that has any. */
export function unscoredInWords(unscored: Record<Unscored, number>): string[] {
  return (Object.keys(unscoredWords) as Unscored[])
    .filter((cause) => unscored[cause] > 0)
    .map((cause) => `${unscored[cause].toLocaleString("en")} unscored as ${unscoredWords[cause]}`);
}

type Count = "seen" | "sampled" | "covered" | "calls" | "unpricedCalls" | "costUsd" | Unscored;

/** What a monitor counted in some stretch of time. Any two add up. */
export interface MonitorSums {
  counts: Record<Count, number>;
  tally: Tally;
}

export function emptySums(): MonitorSums {
  const spend = { calls: 0, unpricedCalls: 0, costUsd: 0 };
  const unscored = { budget: 0, backlog: 0, stopped: 0, deleted: 0 };
  return {
    counts: { seen: 0, sampled: 0, covered: 0, ...spend, ...unscored },
    tally: emptyTally(),
  };
}

export function addSums(total: MonitorSums, part: MonitorSums): MonitorSums {
  addCounts(total.counts, part.counts);
  mergeTally(total.tally, part.tally);
  return total;
}

export function hasScores({ tally }: MonitorSums, metric: string): boolean {
  return tallyKey(metric) in tally.metrics || tallyKey(metric) in tally.named;
}

export interface MonitorFigures extends Omit<Summary, "trials"> {
  seen: number;
  sampled: number;
  scored: number;
  waiting: number;
  unscored: Record<Unscored, number>;
  /** Of the sampled traces that no longer wait, the share that was fully measured. */
  coverage: number | null;
  calls: number;
  /** Null when the price of any call is unknown. */
  costUsd: number | null;
  warnings: string[];
}

export function figuresOf(sums: MonitorSums, metrics: readonly MetricPlan[]): MonitorFigures {
  const { seen, sampled, covered, calls, unpricedCalls, costUsd, ...unscored } = sums.counts;
  const { trials: _, ...summary } = summarize(sums.tally, { metrics, trials: 0 });
  const { pass, fail, undecided } = summary.verdicts;
  const scored = pass + fail + undecided;
  const done = Object.values(unscored).reduce((sum, count) => sum + count, scored);
  return {
    seen,
    sampled,
    scored,
    waiting: sampled - done,
    unscored,
    coverage: done === 0 ? null : covered / done,
    calls,
    costUsd: unpricedCalls > 0 ? null : costUsd,
    warnings: lowPassRate(sums.tally, "trace"),
    ...summary,
  };
}
