import type { Group } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { type MonitorKey, ofMonitor } from "./monitors.ts";

/** A sampled trace, and where it is counted. */
export interface QueuedTrace {
  traceId: string;
  arrivedAt: Date;
  groups: Group[];
}

export interface ClaimedTrace extends QueuedTrace {
  /** When it was sampled. */
  dueAt: Date;
  /** How many workers took it and never answered. */
  strikes: number;
  bytes: number;
}

const queued = `trace_id as "traceId", arrived_at as "arrivedAt", groups`;

/** A worker that has been silent too long is removed, which frees what it held. */
const unheld = "(held_by is null or held_by not in (select id from workers))";

/** Takes the oldest. One that the worker holds without knowing was in an answer that got lost. */
export function claimTraces(
  db: Db,
  { workspaceId, name }: MonitorKey,
  claim: { workerId: string; holding: readonly string[]; limit: number },
): Promise<ClaimedTrace[]> {
  return db.query(
    `update monitor_queue set held_by = $3, strikes = strikes + (coalesce(held_by, $3) <> $3)::int
     where ${ofMonitor} and trace_id = any(array(
       select trace_id from monitor_queue
       where ${ofMonitor} and sampled and (${unheld} or held_by = $3) and trace_id <> all($4)
       order by due_at limit $5 for update skip locked))
     returning ${queued}, due_at as "dueAt", strikes,
       coalesce((select bytes from traces where workspace_id = $1 and id = trace_id), 0) as bytes`,
    [workspaceId, name, claim.workerId, claim.holding, claim.limit],
  );
}

/** Takes `ended` out of the queue, and frees `unfinished`. Answers with those that were still its own. */
export function releaseTraces(
  tx: Db,
  { workspaceId, name }: MonitorKey,
  release: { workerId: string; ended: readonly string[]; unfinished: readonly string[] },
): Promise<QueuedTrace[]> {
  return tx.query(
    `with ended as (
       delete from monitor_queue where ${ofMonitor} and held_by = $3 and trace_id = any($4)
       returning ${queued}
     ), unfinished as (
       update monitor_queue set held_by = null where ${ofMonitor} and held_by = $3 and trace_id = any($5)
       returning ${queued})
     select * from ended union all select * from unfinished`,
    [workspaceId, name, release.workerId, release.ended, release.unfinished],
  );
}

/** Gives up the oldest traces that were sampled before `before`, and that no worker is scoring. */
export function dropWaitingTraces(
  tx: Db,
  { workspaceId, name }: MonitorKey,
  { before, limit }: { before: number; limit: number },
): Promise<QueuedTrace[]> {
  return tx.query(
    `delete from monitor_queue where ${ofMonitor} and trace_id = any(array(
       select trace_id from monitor_queue where ${ofMonitor} and sampled and ${unheld} and due_at <= $3
       order by due_at limit $4 for update skip locked))
     returning ${queued}`,
    [workspaceId, name, new Date(before), limit],
  );
}
