import type { CaseVerdict, Score } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableJson } from "../db/storable.ts";
import { type MonitorKey, ofMonitor } from "./monitors.ts";

export interface ScoredTrace {
  traceId: string;
  /** The number of the monitor's change that stored it. */
  seq: number;
  verdict: CaseVerdict;
  scores: Score[];
  versions: string[];
  costUsd: number;
}

export type ScoredTraceRow = ScoredTrace & { scoredAt: Date };

/** Keeps these traces from being deleted until the transaction ends. Answers with those that exist. */
export async function holdTraces(tx: Db, workspaceId: string, ids: readonly string[]) {
  const rows = await tx.query<{ id: string }>(
    "select id from traces where workspace_id = $1 and id = any($2) order by id for key share",
    [workspaceId, ids],
  );
  return new Set(rows.map(({ id }) => id));
}

export async function insertScoredTraces(
  tx: Db,
  { workspaceId, name }: MonitorKey,
  scored: readonly ScoredTrace[],
): Promise<void> {
  if (scored.length === 0) return;
  await tx.query(
    `insert into trace_scores (workspace_id, monitor, trace_id, seq, verdict, scores, versions, cost_usd)
     select $1, $2, * from json_to_recordset($3) as given
       ("traceId" text, seq bigint, verdict text, scores jsonb, versions json, "costUsd" float8)
     on conflict do nothing`,
    [workspaceId, name, storableJson(scored)],
  );
}

const select = `select trace_id as "traceId", seq::float8, verdict, scores, versions,
  cost_usd as "costUsd", scored_at as "scoredAt" from trace_scores as scored where ${ofMonitor}`;

/** In order: those whose numbers are above `after`, and up to `upTo`. */
export function scoredBetween(
  db: Db,
  { workspaceId, name }: MonitorKey,
  after: number,
  upTo: number,
): Promise<ScoredTraceRow[]> {
  return db.query(`${select} and seq > $3 and seq <= $4 order by scored.seq`, [
    workspaceId,
    name,
    after,
    upTo,
  ]);
}

export function newestFailures(
  db: Db,
  { workspaceId, name }: MonitorKey,
  limit: number,
): Promise<ScoredTraceRow[]> {
  return db.query(`${select} and verdict = 'FAIL' order by scored.seq desc limit $3`, [
    workspaceId,
    name,
    limit,
  ]);
}

/** A few at a time, and only while the monitor is stopped. */
export async function deleteScoredTraces(db: Db, { workspaceId, name }: MonitorKey): Promise<void> {
  let deleted: unknown[];
  do {
    deleted = await db.query(
      `delete from trace_scores where ${ofMonitor} and seq = any(array(
         select seq from trace_scores where ${ofMonitor} order by seq limit 5000))
       and not exists (select from monitors where workspace_id = $1 and name = $2 and plan is not null)
       returning 1`,
      [workspaceId, name],
    );
  } while (deleted.length > 0);
}
