// All that relies on parts of graphile-worker that it does not promise to keep. Its version is
// pinned exactly, and the test beside this file fails if an upgrade moves one of them.
import { setTimeout } from "node:timers/promises";
import type { WorkerEvents } from "graphile-worker";
import type pg from "pg";
import type { Db } from "../db/db.ts";
import type { ScorecardKey } from "../scorecards/scorecard-store.ts";

const retryMs = 500;

/** Drops a run's jobs that no worker has taken. */
export async function dropWaitingJobs(tx: Db, key: ScorecardKey): Promise<void> {
  await tx.query(
    `delete from graphile_worker._private_jobs where id in (
       select id from graphile_worker._private_jobs
       where payload->>'id' = $1 and locked_at is null for update skip locked)`,
    [key.id],
  );
}

/** Frees jobs that a live worker holds without knowing: the answer to its claim was lost. */
export async function freeStrayJobs(
  db: Db,
  workerId: string,
  runningJobIds: readonly string[],
  olderThanMs: number,
): Promise<void> {
  await db.query(
    `update graphile_worker._private_jobs set locked_at = null, locked_by = null
     where locked_by = $1 and id <> all($2::bigint[])
       and locked_at < now() - $3 * interval '1 millisecond'`,
    [workerId, runningJobIds, olderThanMs],
  );
}

/** Version 0.17.3 throws in its shutdown if it still has claimed jobs. The answer returns them. */
export function claimedJobsReturner(events: WorkerEvents): () => void {
  let claimed: { returnJobs(): void } | undefined;
  events.on("localQueue:init", ({ localQueue }) => {
    claimed = localQueue as unknown as typeof claimed;
  });
  return () => claimed?.returnJobs();
}

/**
 * Connections for graphile-worker on which a statement is repeated until it succeeds. After one
 * failure to record a job's end, version 0.17.3 takes no more jobs and may never finish stopping.
 * Once `stopping`, a failed statement is dropped: the worker's removal frees the jobs that it held.
 */
export function retryingPool(
  pool: pg.Pool,
  stopping: AbortSignal,
  warn: (message: string) => void,
): pg.Pool {
  async function query(statement: pg.QueryConfig): Promise<{ rows: unknown[] }> {
    for (;;) {
      try {
        return await pool.query(statement);
      } catch (error) {
        warn(`The job queue could not use the database: ${error}`);
        if (stopping.aborted) return { rows: [] };
        await setTimeout(retryMs);
      }
    }
  }
  // Only its listener passes a callback. That needs a connection of its own, and reconnects itself.
  const connect = (listener?: Parameters<pg.Pool["connect"]>[0]) =>
    listener ? pool.connect(listener) : Promise.resolve({ query, release() {} });
  return { connect } as pg.Pool;
}
