import {
  didYouMean,
  EntryNotFound,
  findings,
  InvalidSpec,
  type Summary,
  summarize,
} from "@scorecast/core";
import {
  type Db,
  findScorecard,
  findScorecards,
  idsStartingWith,
  isUuid,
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

/** By its id, else the newest with that name, else by the start of its id. */
export async function getScorecard(
  { db }: Engine,
  actor: Actor,
  given: string,
): Promise<ScorecardRow | null> {
  requireRole(actor, "viewer");
  const { workspaceId } = actor;
  if (given === "") return null;
  return (
    (isUuid(given) ? await findScorecard(db, workspaceId, given) : null) ??
    (await pageScorecards(db, workspaceId, { name: given }, { limit: 1 }))[0] ??
    scorecardStartingWith(db, workspaceId, given)
  );
}

/** A shorter start would match by chance where a name was mistyped. */
const startOfId = /^[\da-f]{4}[\da-f-]{0,31}$/i;

export async function scorecardStartingWith(
  db: Db,
  workspaceId: string,
  start: string,
): Promise<ScorecardRow | null> {
  const [id, other] = startOfId.test(start) ? await idsStartingWith(db, workspaceId, start) : [];
  if (other) {
    throw new EntryNotFound(
      `Several scorecards have an id that starts with "${start}", such as ${id} and ${other}. Give more of it.`,
    );
  }
  return id ? findScorecard(db, workspaceId, id) : null;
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

/** Those from its submit, and those that its results have given since. */
export function warningsOf({ warnings, tally, plan }: ScorecardRow): string[] {
  return [...warnings, ...findings(tally, plan.trials)];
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

/** `lack` reads like "The scorecard has no metric". */
export function unknownMetric(lack: string, metric: string, known: readonly string[]): InvalidSpec {
  const choices = known.length > 0 ? ` Use one of ${known.join(", ")}.` : "";
  return InvalidSpec.at(
    "metric",
    `${lack} "${metric.slice(0, 200)}".${didYouMean(metric, known) || choices}`,
  );
}
