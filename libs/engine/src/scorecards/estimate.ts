import { modelPrice } from "@scorecast/adapters";
import {
  caseScorers,
  casesIn,
  type Observation,
  openScorer,
  type Range,
  withMembers,
} from "@scorecast/core";
import { readRange, type ScorecardRow } from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { type EvalRequest, startRuns } from "./start-scorecard.ts";
import { submit } from "./submit.ts";

export interface ScorecardEstimate {
  name: string;
  cases: number;
  trials: number;
  harnessRuns: number;
  judgeCalls: number;
  inputTokens: number;
  outputTokens: number;
  /** Null when a judge's model has no price. */
  judgeCostUsd: number | null;
}

export interface EvalEstimate {
  runs: ScorecardEstimate[];
  warnings: string[];
}

class Rollback extends Error {
  constructor(readonly estimate: EvalEstimate) {
    super("A dry run stores nothing.");
  }
}

/** Does all that a start does and rolls it back, so it refuses exactly what a start would. */
export async function estimateEval(
  engine: Engine,
  actor: Actor,
  { bundle, runs }: EvalRequest,
): Promise<EvalEstimate> {
  try {
    return await submit(engine, actor, bundle, async (submission) => {
      const pinner: typeof submission.pinner = async (pinIds) =>
        Object.assign(await submission.pinner(pinIds), { forecasts: true });
      const { scorecards, warnings } = await startRuns({ ...submission, pinner }, actor, runs);
      const estimates = [];
      for (const scorecard of scorecards)
        estimates.push(await estimate(submission.engine, scorecard));
      throw new Rollback({ runs: estimates, warnings });
    });
  } catch (error) {
    if (error instanceof Rollback) return error.estimate;
    throw error;
  }
}

const sampleRanges = 10;
const sampleLength = 20;
/** Stands in for an output that a harness has yet to give. */
const typicalOutput: Observation = { output: "word ".repeat(120), trace: [], snapshot: {} };

/** Prices the scorers' calls for cases spread over the run. Cache hits and second asks are left out. */
async function estimate(engine: Engine, scorecard: ScorecardRow): Promise<ScorecardEstimate> {
  const { plan, total, open } = scorecard;
  const sum = { trials: 0, calls: 0, input: 0, output: 0, cost: 0 as number | null };

  for (const range of sample(total)) {
    for (const trial of await readRange(engine.db, scorecard, range)) {
      sum.trials += 1;
      const observation = trial.observation ?? (plan.harness || open ? typicalOutput : undefined);
      if (!observation || observation.failure || plan.unavailable) continue;
      const calls = [...caseScorers(plan, trial.case), ...plan.steps]
        .flatMap(withMembers)
        .filter(({ unavailable }) => !unavailable)
        .map(openScorer)
        .flatMap(({ kind, scorer }) => kind.estimate?.(scorer, { ...trial, observation }) ?? []);
      for (const { model, inputTokens, outputTokens } of calls) {
        const price = model && (await modelPrice(model.content));
        const cost = price && (inputTokens * price.input + outputTokens * price.output) / 1e6;
        sum.calls += 1;
        sum.input += inputTokens;
        sum.output += outputTokens;
        sum.cost = sum.cost === null || cost === null ? null : sum.cost + cost;
      }
    }
  }

  const scale = total / sum.trials;
  return {
    name: scorecard.name,
    cases: casesIn(total, plan.trials),
    trials: plan.trials,
    harnessRuns: plan.harness && !plan.unavailable ? total : 0,
    judgeCalls: Math.round(sum.calls * scale),
    inputTokens: Math.round(sum.input * scale),
    outputTokens: Math.round(sum.output * scale),
    judgeCostUsd: sum.cost === null ? null : sum.cost * scale,
  };
}

function sample(total: number): Range[] {
  if (total <= sampleRanges * sampleLength) return [{ from: 0, to: total }];
  return Array.from({ length: sampleRanges }, (_, index) => {
    const from = Math.floor((index * total) / sampleRanges);
    return { from, to: from + sampleLength };
  });
}
