import type { Range } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import type { ScorecardKey } from "../scorecards/scorecard-store.ts";

export interface Job extends ScorecardKey {
  ticket: number;
  range: Range;
}

/** A runtime is a task name. In personal mode, `default` means the run's sole worker. */
export function taskName(runtime: string, soleWorkerId: string | null | undefined): string {
  return soleWorkerId && runtime === "default" ? `host:${soleWorkerId}` : `runtime:${runtime}`;
}

export async function enqueue(tx: Db, jobs: readonly { task: string; job: Job }[]): Promise<void> {
  if (jobs.length === 0) return;
  await tx.query(
    `select count(*) from graphile_worker.add_jobs(array(
       select (task, job, null, null, null, null, null, null)::graphile_worker.job_spec
       from json_to_recordset($1) as given (task text, job json)))`,
    [JSON.stringify(jobs)],
  );
}

// graphile-worker has no public way to find jobs by payload or to free single ones. Its version
// is pinned exactly, and the worker tests cover both statements.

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
