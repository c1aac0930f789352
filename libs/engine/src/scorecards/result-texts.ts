import { batchesWithin, limits, type StepDetail } from "@scorecast/core";
import { detailBytes, findDetails } from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import type { Budget } from "../paginate.ts";
import { requireScorecard } from "./queries.ts";
import { type CaseResult, perScorecard, resultBytes, resultPages, resultParts } from "./results.ts";

/** For each result, its details by step. */
export function resultDetails(
  engine: Engine,
  results: readonly CaseResult[],
  budget?: Budget,
): Promise<Map<number, StepDetail>[]> {
  return perScorecard(results, async (scorecard, own) => {
    const byOrdinal = new Map(own.map(({ ordinal }) => [ordinal, new Map<number, StepDetail>()]));
    const ordinals = [...byOrdinal.keys()];
    await budget?.reserve(await detailBytes(engine.db, scorecard, ordinals));
    for (const row of await findDetails(engine.db, scorecard, ordinals)) {
      byOrdinal.get(row.ordinal)?.set(row.step, row.detail);
    }
    return own.map(({ ordinal }) => byOrdinal.get(ordinal) ?? new Map());
  });
}

/** Runs of `results` that are small enough for `describeResults`. */
export async function resultBatches(
  engine: Engine,
  results: readonly CaseResult[],
): Promise<CaseResult[][]> {
  const bytes = await resultBytes(engine, ["case", "output"], results);
  return batchesWithin(results, limits.batchBytes, (_, index) => bytes[index] ?? 0);
}

/** Results with their texts, in the shape of the API's `CaseResult`. */
export async function describeResults(engine: Engine, results: readonly CaseResult[]) {
  const cases = await resultParts(engine, "case", results);
  const outputs = await resultParts(engine, "output", results);
  return results.map(({ id, caseId, trial, verdict, scores }, index) => ({
    id,
    caseId,
    trial,
    task: cases[index]?.task ?? "",
    expected: cases[index]?.expected ?? null,
    output: outputs[index] ?? null,
    settled: verdict !== null,
    verdict,
    scores: scores.map(({ step: _step, metric, status, ...rest }) => ({
      ...{ metric, status, value: null, pass: null, label: null, code: null, reason: null },
      ...rest,
    })),
  }));
}

/** For export. */
export async function* allResults(engine: Engine, actor: Actor, id: string) {
  const scorecard = await requireScorecard(engine, actor, id);
  for await (const page of resultPages(engine, scorecard))
    for (const batch of await resultBatches(engine, page))
      yield* await describeResults(engine, batch);
}
