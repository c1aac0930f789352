import { EntryNotFound, type Summary, summarize } from "@scorecast/core";
import {
  findScorecard,
  findScorecards,
  knownRuntimes,
  listWorkers,
  pageScorecards,
  type ScorecardFilter,
  type ScorecardRow,
  type WorkerRow,
} from "@scorecast/store";
import { z } from "zod";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { type Page, type PageRequest, paginate } from "../paginate.ts";

export function getScorecard(
  engine: Engine,
  actor: Actor,
  id: string,
): Promise<ScorecardRow | null> {
  requireRole(actor, "viewer");
  return findScorecard(engine.db, actor.workspaceId, id);
}

export function getScorecards(
  engine: Engine,
  actor: Actor,
  ids: readonly string[],
): Promise<ScorecardRow[]> {
  requireRole(actor, "viewer");
  return findScorecards(engine.db, actor.workspaceId, ids);
}

export async function requireScorecard(
  engine: Engine,
  actor: Actor,
  id: string,
): Promise<ScorecardRow> {
  const scorecard = await getScorecard(engine, actor, id);
  if (!scorecard)
    throw new EntryNotFound(`There is no scorecard "${id}". "scorecast list" shows the ids.`);
  return scorecard;
}

const scorecardPosition = z.object({ createdAt: z.coerce.date(), id: z.uuid() });

/** Newest first. */
export function listScorecards(
  engine: Engine,
  actor: Actor,
  filter: ScorecardFilter,
  request: PageRequest = {},
): Promise<Page<ScorecardRow>> {
  requireRole(actor, "viewer");
  return paginate(request, {
    key: scorecardPosition,
    keyOf: ({ createdAt, id }: ScorecardRow) => ({ createdAt, id }),
    fetch: (page) => pageScorecards(engine.db, actor.workspaceId, filter, page),
  });
}

const summaries = new WeakMap<ScorecardRow, Summary>();

export function summaryOf(scorecard: ScorecardRow): Summary {
  const summary = summaries.get(scorecard) ?? summarize(scorecard.tally, scorecard.plan);
  summaries.set(scorecard, summary);
  return summary;
}

export interface Runtime {
  name: string;
  workers: WorkerRow[];
}

export async function listRuntimes(engine: Engine, actor: Actor): Promise<Runtime[]> {
  requireRole(actor, "viewer");
  const workers = await listWorkers(engine.db);
  const names = await knownRuntimes(engine.db);
  return names.map((name) => ({
    name,
    workers: workers.filter(({ runtime }) => runtime === name),
  }));
}
