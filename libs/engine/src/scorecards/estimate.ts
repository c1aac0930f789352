import { modelPrice } from "@scorecast/adapters";
import { casesIn, type ExpectedCall, ordinalsIn, type Range } from "@scorecast/core";
import { readRange, type ScorecardRow } from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { expectedCalls } from "./estimate-case.ts";
import { type EvalRequest, startRuns } from "./start-scorecard.ts";
import { submit } from "./submit.ts";

export type ScorecardEstimate = Awaited<ReturnType<typeof estimate>>;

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

/** Prices the calls for cases spread over the run. Cache hits and second asks are left out. */
async function estimate(engine: Engine, scorecard: ScorecardRow) {
  const { plan, total, open } = scorecard;
  const calls = {
    harness: [] as ExpectedCall[],
    user: [] as ExpectedCall[],
    scorers: [] as ExpectedCall[],
  };
  let sampled = 0;

  for (const range of sample(total)) {
    for (const { case: item, observation, against } of await readRange(
      engine.db,
      scorecard,
      ordinalsIn(scorecard, range),
    )) {
      sampled += 1;
      if (plan.unavailable || (observation ? observation.failure : !plan.harness && !open))
        continue;
      const own = await expectedCalls(plan, item, observation, against);
      for (const part of ["harness", "user", "scorers"] as const) calls[part].push(...own[part]);
    }
  }

  const scorers = await priced(calls.scorers, total / sampled);
  // An open run's outputs are yet to be made, somewhere else.
  const unseen = open || calls.harness.some(({ model }) => !model);
  const harness = unseen ? undefined : await priced(calls.harness, total / sampled);
  const user = await priced(calls.user, total / sampled);
  const harnessCostUsd = harness?.costUsd ?? null;
  return {
    name: scorecard.name,
    cases: casesIn(total, plan.trials),
    trials: plan.trials,
    harnessRuns: Math.round((calls.harness.length * total) / sampled),
    judgeCalls: scorers.calls,
    inputTokens: scorers.inputTokens,
    outputTokens: scorers.outputTokens,
    judgeCostUsd: scorers.costUsd,
    harnessInputTokens: harness?.inputTokens ?? null,
    harnessOutputTokens: harness?.outputTokens ?? null,
    harnessCostUsd,
    userCalls: user.calls,
    userCostUsd: user.costUsd,
    costUsd: [harnessCostUsd, user.costUsd, scorers.costUsd].reduce((sum, part) =>
      sum === null || part === null ? null : sum + part,
    ),
  };
}

/** A sample's calls, scaled up to the whole run. One unknown price makes the cost unknown. */
async function priced(calls: ExpectedCall[], scale: number) {
  const sum = { input: 0, output: 0, cost: 0 as number | null };
  for (const { model, inputTokens, outputTokens } of calls) {
    const price = model && (await modelPrice(model.content));
    const cost = price && (inputTokens * price.input + outputTokens * price.output) / 1e6;
    sum.input += inputTokens;
    sum.output += outputTokens;
    sum.cost = sum.cost === null || cost === null ? null : sum.cost + cost;
  }
  return {
    calls: Math.round(calls.length * scale),
    inputTokens: Math.round(sum.input * scale),
    outputTokens: Math.round(sum.output * scale),
    costUsd: sum.cost === null ? null : sum.cost * scale,
  };
}

function sample(total: number): Range[] {
  if (total <= sampleRanges * sampleLength) return [{ from: 0, to: total }];
  return Array.from({ length: sampleRanges }, (_, index) => {
    const from = Math.floor((index * total) / sampleRanges);
    return { from, to: from + sampleLength };
  });
}
