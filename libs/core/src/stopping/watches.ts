import type { MetricPlan } from "../scores/metric-plan.ts";
import type { GateSpec } from "../specs/gate.ts";
import type { Counts } from "../statistics/anytime.ts";
import { isImprovement, type Measure } from "../statistics/difference.ts";
import { coverageOf } from "../statistics/evaluate-gate.ts";
import { caseValue, measuredScores, verdictMeasure } from "../statistics/paired-values.ts";
import { summarize } from "../statistics/summarize.ts";
import {
  emptyTally,
  passValues,
  type SettledTrial,
  tallyCase,
  verdictValues,
} from "../statistics/tally.ts";

export interface WatchedCase {
  trials: readonly SettledTrial[];
  /** Its partner's value in the baseline, if that was measured. */
  before(measure: Measure): number | null;
}

/** One check of a gate, as a share that cases add to. */
export interface Watch {
  name: string;
  /**
   * - `threshold`: a rate, or a mean from 0 to 1.
   * - `coverage`: that of one grader or judge.
   * - `baseline`: the share of improvements among the changes.
   * - `regressed`: its hits are the cases that regressed, and its bound is a count.
   * - `end`: only the whole run can settle it.
   */
  kind: "threshold" | "coverage" | "baseline" | "regressed" | "end";
  side: "at least" | "at most";
  bound: number;
  /** What it reads of the baseline. */
  measure?: Measure;
  count(item: WatchedCase): Counts;
}

export interface WatchedPlan {
  metrics: readonly MetricPlan[];
  trials: number;
  required?: readonly string[] | undefined;
}

const nothing = (): Counts => ({ hits: 0, misses: 0 });
const untilEnd = (name: string): Watch => ({
  name,
  kind: "end",
  side: "at least",
  bound: 0,
  count: nothing,
});

/** The same checks in the same order, whenever it is called. */
export function watchesOf(gate: GateSpec, hasBaseline: boolean, plan: WatchedPlan): Watch[] {
  const share = (
    name: string,
    side: Watch["side"],
    bound: number | undefined,
    values: ((trials: readonly SettledTrial[]) => number[]) | false,
  ): Watch[] => {
    if (bound === undefined) return [];
    if (!values || bound < 0 || bound > 1) return [untilEnd(name)];
    const count = ({ trials }: WatchedCase) => countValues(values(trials), plan.trials);
    return [{ name, kind: "threshold", side, bound, count }];
  };

  const watches = share("pass rate", "at least", gate.minPassRate, verdictValues);
  if (hasBaseline) watches.push(againstBaseline(verdictMeasure));
  if (hasBaseline && gate.maxRegressed !== undefined) watches.push(regressed(gate.maxRegressed));
  for (const [metric, { minMean, maxMean, minPassRate }] of Object.entries(gate.metrics ?? {})) {
    const measure = boundedMeasure(plan.metrics.find((each) => each.metric === metric));
    const scores = (trials: readonly SettledTrial[]) => measuredScores(trials, metric);
    const values = (trials: readonly SettledTrial[]) => scores(trials).map(({ value }) => value);
    const own = [
      ...share(`mean of ${metric}`, "at least", minMean, Boolean(measure) && values),
      ...share(`mean of ${metric}`, "at most", maxMean, Boolean(measure) && values),
      ...share(`pass rate of ${metric}`, "at least", minPassRate, (t) => passValues(scores(t))),
    ];
    if (hasBaseline)
      own.push(measure ? againstBaseline(measure) : untilEnd(`${metric} against the baseline`));
    watches.push(...(own.length > 0 ? own : [untilEnd(metric)]));
  }
  return [...watches, ...coverage(gate.minCoverage ?? 1, plan)];
}

/** A cost, a time or a script's number has no bound, so one late case could outweigh all others. */
function boundedMeasure(plan: MetricPlan | undefined): Measure | undefined {
  if (plan?.kind !== "PASS_FAIL" && (plan?.kind !== "NUMERIC" || plan.unit !== "RATIO"))
    return undefined;
  const { metric, kind, lowerIsBetter = false } = plan;
  return { metric, kind, unit: "RATIO", lowerIsBetter };
}

function countValues(values: readonly number[], trials: number): Counts {
  const hits = values.reduce((sum, value) => sum + Math.min(1, Math.max(0, value)), 0);
  return { hits: hits / trials, misses: (values.length - hits) / trials };
}

function changeOf(measure: Measure, { trials, before }: WatchedCase): number {
  const [was, now] = [before(measure), caseValue(measure, trials)];
  return was === null || now === null ? 0 : now - was;
}

function againstBaseline(measure: Measure): Watch {
  return {
    name: `${measure.metric ?? "verdicts"} against the baseline`,
    kind: "baseline",
    side: "at least",
    bound: 0.5,
    measure,
    count(item) {
      const change = changeOf(measure, item);
      const size = Math.min(1, Math.abs(change));
      return isImprovement(measure, change) ? { hits: size, misses: 0 } : { hits: 0, misses: size };
    },
  };
}

function regressed(bound: number): Watch {
  return {
    name: "number of regressed cases",
    kind: "regressed",
    side: "at most",
    bound,
    measure: verdictMeasure,
    count: (item) => ({ hits: Number(changeOf(verdictMeasure, item) < 0), misses: 0 }),
  };
}

function coverage(bound: number, plan: WatchedPlan): Watch[] {
  let last: { item: WatchedCase; steps: ReturnType<typeof coverageOf> } | undefined;
  function stepsOf(item: WatchedCase) {
    if (last?.item === item) return last.steps;
    const tally = emptyTally();
    tallyCase(tally, [], item.trials);
    last = { item, steps: coverageOf(summarize(tally, plan), plan.required) };
    return last.steps;
  }
  return coverageOf(summarize(emptyTally(), plan), plan.required).map(({ metric }) => ({
    name: `coverage of ${metric}`,
    kind: "coverage",
    side: "at least",
    bound,
    count(item) {
      const { measured = 0, due = 0 } = stepsOf(item).find((step) => step.metric === metric) ?? {};
      return { hits: measured / plan.trials, misses: (due - measured) / plan.trials };
    },
  }));
}
