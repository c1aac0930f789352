import { groupBy, InvalidSpec, limits, ordinalOf } from "@scorecast/core";
import {
  caseOrdinals,
  countResultRows,
  findResults,
  isLargePart,
  isUuid,
  type LargePart,
  pageResults,
  placeOfResult,
  type ResultFilter,
  type ResultParts,
  type ResultPosition,
  type ResultQuery,
  type ResultRow,
  readResultPart,
  resultPartBytes,
  resultsInRange,
  type ScorecardRow,
} from "@scorecast/store";
import { z } from "zod";
import type { Actor } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { type Budget, type Page, type PageRequest, paginate } from "../paginate.ts";
import { getScorecards } from "./queries.ts";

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
  const rows = await findResults(engine.db, scorecard, [ordinalOf(caseOrdinal, trial, trials)]);
  return resultsOf(scorecard, rows)[0] ?? null;
}

/** Its place in a list, from 0. Null if it is not in the list. */
export async function resultPlace(
  engine: Engine,
  scorecard: ScorecardRow,
  request: { caseId: string; trial?: number | null | undefined } & Pick<
    ResultQuery,
    "filter" | "sort"
  >,
): Promise<number | null> {
  const result = await getResult(engine, scorecard, request.caseId, request.trial ?? 0);
  return result && placeOfResult(engine.db, scorecard, result.ordinal, request);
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
  for (const [scorecard, own] of groupBy(results, (result) => result.scorecard)) {
    const ownValues = await read(scorecard, own);
    own.forEach((result, index) => void values.set(result, ownValues[index]));
  }
  return results.map((result) => values.get(result) as T);
}

/** For each result, the size of those parts together. */
export function resultBytes(engine: Engine, parts: LargePart[], results: readonly CaseResult[]) {
  return perScorecard(results, (scorecard, own) =>
    resultPartBytes(engine.db, scorecard, parts, own),
  );
}

export async function resultParts<Part extends keyof ResultParts>(
  engine: Engine,
  part: Part,
  results: readonly CaseResult[],
  budget?: Budget,
): Promise<ResultParts[Part][]> {
  if (budget && isLargePart(part))
    await budget.reserve((await resultBytes(engine, [part], results)).reduce((a, b) => a + b, 0));
  return perScorecard(results, (scorecard, own) => readResultPart(engine.db, scorecard, part, own));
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
