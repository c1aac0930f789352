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
