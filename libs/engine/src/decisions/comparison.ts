import {
  changedPairs,
  compareSaved,
  InvalidSpec,
  pairCases,
  type SavedScorecard,
  type ScorecardComparison,
} from "@scorecast/core";
import { caseOrdinals, findResults, type ScorecardRow } from "@scorecast/store";
import { z } from "zod";
import type { Engine } from "../engine.ts";
import { type Page, type PageRequest, paginate } from "../paginate.ts";
import { type CaseResult, resultsOf } from "../scorecards/results.ts";
import { savedScorecard } from "../scorecards/saved-scorecard.ts";
import { unknownMetric } from "./unknown-metric.ts";

export type CaseChange = "IMPROVED" | "REGRESSED";

interface Side {
  scorecard: ScorecardRow;
  saved: SavedScorecard;
}

export interface Comparison extends ScorecardComparison {
  baseline: Side;
  candidate: Side;
}

export interface ComparedPair {
  /** Null when it did not change, or was not measured on both sides. */
  change: CaseChange | null;
  /** One result for each trial. */
  baseline: CaseResult[];
  candidate: CaseResult[];
}

export interface PairRequest extends PageRequest {
  change?: CaseChange | null | undefined;
  /** Without one, the change is that of the verdict. */
  metric?: string | null | undefined;
}

const keptMs = 60_000;
let latest: { key: string; comparison: Promise<Comparison> } | undefined;

/**
 * Both scorecards were read for the actor. The latest comparison, and no other, is kept for a
 * minute, so that each page of its pairs does not read all cases again.
 */
export function compareStored(
  engine: Engine,
  before: ScorecardRow,
  after: ScorecardRow,
): Promise<Comparison> {
  const key = [before, after].flatMap(({ id, seq, status }) => [id, seq, status]).join();
  if (latest?.key === key) return latest.comparison;
  const forget = () => {
    if (latest?.key === key) latest = undefined;
  };
  latest = { key, comparison: compare(engine, before, after) };
  latest.comparison.then(() => void setTimeout(forget, keptMs).unref(), forget);
  return latest.comparison;
}

/** By way of their saved forms, so that ids and files give one and the same answer. */
async function compare(
  engine: Engine,
  before: ScorecardRow,
  after: ScorecardRow,
): Promise<Comparison> {
  const baseline = { scorecard: before, saved: await savedScorecard(engine, before) };
  const candidate = { scorecard: after, saved: await savedScorecard(engine, after) };
  return { ...compareSaved(baseline.saved, candidate.saved), baseline, candidate };
}

/** In the candidate's order. */
export async function comparedPairs(
  engine: Engine,
  { baseline, candidate, metrics }: Comparison,
  request: PairRequest,
): Promise<Page<ComparedPair>> {
  const { change, metric = null } = request;
  const shared = metrics.flatMap((each) => each.metric ?? []);
  if (metric !== null && !shared.includes(metric))
    throw unknownMetric("The two scorecards share no metric", metric, shared);

  const changes = new Map(
    changedPairs(baseline.saved, candidate.saved, metric).map((pair) => [
      pair.candidateCaseId,
      pair.direction,
    ]),
  );
  const pairs = pairCases(baseline.saved.cases, candidate.saved.cases);
  const { nodes, pageInfo } = await paginate(request, {
    key: z.string(),
    keyOf: ([, { caseId }]: (typeof pairs)[number]) => caseId,
    async fetch({ limit, after }) {
      const last = pairs.findIndex(([, { caseId }]) => caseId === after);
      if (after !== undefined && last < 0)
        throw InvalidSpec.at("after", "This cursor belongs to another comparison.");
      return pairs
        .filter(([, { caseId }], at) => at > last && (!change || changes.get(caseId) === change))
        .slice(0, limit);
    },
  });

  const trialsOn = (side: 0 | 1, { scorecard }: Side) =>
    trialsOfCases(
      engine,
      scorecard,
      nodes.map((pair) => pair[side].caseId),
    );
  const [before, after] = [await trialsOn(0, baseline), await trialsOn(1, candidate)];
  return {
    pageInfo,
    nodes: nodes.map(([was, now]) => ({
      change: changes.get(now.caseId) ?? null,
      baseline: before.get(was.caseId) ?? [],
      candidate: after.get(now.caseId) ?? [],
    })),
  };
}

async function trialsOfCases(
  engine: Engine,
  scorecard: ScorecardRow,
  caseIds: string[],
): Promise<Map<string, CaseResult[]>> {
  const { trials } = scorecard.plan;
  const ordinals = [...(await caseOrdinals(engine.db, scorecard, caseIds)).values()].flatMap(
    (ordinal) => Array.from({ length: trials }, (_, trial) => ordinal * trials + trial),
  );
  const results = resultsOf(scorecard, await findResults(engine.db, scorecard, ordinals));
  const byCase = new Map(caseIds.map((caseId): [string, CaseResult[]] => [caseId, []]));
  for (const result of results.sort((a, b) => a.trial - b.trial))
    byCase.get(result.caseId)?.push(result);
  return byCase;
}
