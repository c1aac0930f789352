import { InvalidSpec, limits, type StepDetail } from "@scorecast/core";
import {
  caseOrdinals,
  countResultRows,
  findDetails,
  findResults,
  isUuid,
  pageResults,
  type ResultFilter,
  type ResultParts,
  type ResultPosition,
  type ResultQuery,
  type ResultRow,
  readResultPart,
  resultsInRange,
  type ScorecardRow,
} from "@scorecast/store";
import { z } from "zod";
import type { Actor } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { type Page, type PageRequest, paginate } from "../paginate.ts";
import { getScorecards, requireScorecard } from "./queries.ts";

// The functions here that take a `ScorecardRow` rely on its having been read for the actor.

export interface CaseResult extends ResultRow {
  id: string;
  scorecard: ScorecardRow;
}

export function resultsOf<Row extends ResultRow>(
  scorecard: ScorecardRow,
  rows: readonly Row[],
): (Row & CaseResult)[] {
  return rows.map((row) => ({ ...row, scorecard, id: `${scorecard.id}:${row.ordinal}` }));
}

export async function listResults(
  engine: Engine,
  scorecard: ScorecardRow,
  query: ResultQuery,
): Promise<(CaseResult & ResultPosition)[]> {
  return resultsOf(scorecard, await pageResults(engine.db, scorecard, query));
}

const resultPosition = z.object({ sortKey: z.number(), ordinal: z.int32() });

export function resultPage(
  engine: Engine,
  scorecard: ScorecardRow,
  request: PageRequest & Pick<ResultQuery, "filter" | "sort" | "skip">,
): Promise<Page<CaseResult>> {
  const { filter, sort, skip } = request;
  if ((skip ?? 0) < 0) throw InvalidSpec.at("skip", "Give 0 or more.");
  if (sort?.by === "METRIC" && !sort.metric)
    throw InvalidSpec.at("sort.metric", "Name the metric to sort by.");
  return paginate(request, {
    key: resultPosition,
    keyOf: ({ sortKey, ordinal }: CaseResult & ResultPosition) => ({ sortKey, ordinal }),
    fetch: (page) => listResults(engine, scorecard, { ...page, filter, sort, skip }),
  });
}

export async function countResults(
  engine: Engine,
  scorecard: ScorecardRow,
  filter?: ResultFilter | null,
): Promise<number> {
  return countResultRows(engine.db, scorecard, filter ?? {});
}

export async function getResult(
  engine: Engine,
  scorecard: ScorecardRow,
  caseId: string,
  trial = 0,
): Promise<CaseResult | null> {
  const { trials } = scorecard.plan;
  const [caseOrdinal] = (await caseOrdinals(engine.db, scorecard, [caseId])).values();
  if (caseOrdinal === undefined || trial < 0 || trial >= trials) return null;
  const rows = await findResults(engine.db, scorecard, [caseOrdinal * trials + trial]);
  return resultsOf(scorecard, rows)[0] ?? null;
}

/** Those of `ids` that exist in the actor's workspace. */
export async function getResults(
  engine: Engine,
  actor: Actor,
  ids: readonly string[],
): Promise<CaseResult[]> {
  const wanted = new Map<string, number[]>();
  for (const id of ids) {
    const [scorecardId = "", ordinal = ""] = id.split(":");
    if (!isUuid(scorecardId) || !/^\d{1,9}$/.test(ordinal)) continue;
    wanted.set(scorecardId, [...(wanted.get(scorecardId) ?? []), Number(ordinal)]);
  }
  const found: CaseResult[] = [];
  for (const scorecard of await getScorecards(engine, actor, [...wanted.keys()])) {
    const rows = await findResults(engine.db, scorecard, wanted.get(scorecard.id) ?? []);
    found.push(...resultsOf(scorecard, rows));
  }
  return found;
}

/** Calls `read` once for each scorecard among `results`, and returns the values in their order. */
export async function perScorecard<T>(
  results: readonly CaseResult[],
  read: (scorecard: ScorecardRow, own: CaseResult[]) => Promise<T[]>,
): Promise<T[]> {
  const values = new Map<CaseResult, T | undefined>();
  for (const scorecard of new Set(results.map((result) => result.scorecard))) {
    const own = results.filter((result) => result.scorecard === scorecard);
    const ownValues = await read(scorecard, own);
    own.forEach((result, index) => void values.set(result, ownValues[index]));
  }
  return results.map((result) => values.get(result) as T);
}

export function resultParts<Part extends keyof ResultParts>(
  engine: Engine,
  part: Part,
  results: readonly CaseResult[],
): Promise<ResultParts[Part][]> {
  return perScorecard(results, (scorecard, own) => readResultPart(engine.db, scorecard, part, own));
}

/** For each result, its details by step. */
export function resultDetails(
  engine: Engine,
  results: readonly CaseResult[],
): Promise<Map<number, StepDetail>[]> {
  return perScorecard(results, async (scorecard, own) => {
    const byOrdinal = new Map(own.map(({ ordinal }) => [ordinal, new Map<number, StepDetail>()]));
    for (const row of await findDetails(engine.db, scorecard, [...byOrdinal.keys()])) {
      byOrdinal.get(row.ordinal)?.set(row.step, row.detail);
    }
    return own.map(({ ordinal }) => byOrdinal.get(ordinal) ?? new Map());
  });
}

/** All of a scorecard's results in dataset order, a page at a time. */
export async function* resultPages(
  engine: Engine,
  scorecard: ScorecardRow,
  limit: number = limits.pageRows,
): AsyncGenerator<CaseResult[]> {
  for (let from = 0; from < scorecard.total; from += limit) {
    const rows = await resultsInRange(engine.db, scorecard, { from, to: from + limit });
    if (rows.length > 0) yield resultsOf(scorecard, rows);
  }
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

/** For export. The pages are small, as each row may hold megabytes. */
export async function* allResults(engine: Engine, actor: Actor, id: string) {
  const scorecard = await requireScorecard(engine, actor, id);
  for await (const page of resultPages(engine, scorecard, 100))
    yield* await describeResults(engine, page);
}
