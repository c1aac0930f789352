import type { Db } from "../db/db.ts";

/** Workers and runtimes belong to the installation, not to a workspace. */
export interface WorkerRow {
  /** The id of its graphile-worker pool. */
  id: string;
  runtime: string;
  soleWorkerId: string | null;
  slots: number;
  startedAt: Date;
  seenAt: Date;
}

export async function announceRuntime(db: Db, name: string): Promise<void> {
  await db.query("insert into runtimes (name) values ($1) on conflict do nothing", [name]);
}

export async function knownRuntimes(db: Db): Promise<string[]> {
  const rows = await db.query<{ name: string }>("select name from runtimes order by name");
  return rows.map(({ name }) => name);
}

export async function heartbeat(
  db: Db,
  worker: Omit<WorkerRow, "startedAt" | "seenAt">,
): Promise<void> {
  await db.query(
    `insert into workers (id, runtime, host, slots) values ($1, $2, $3, $4)
     on conflict (id) do update set seen_at = now()`,
    [worker.id, worker.runtime, worker.soleWorkerId, worker.slots],
  );
}

export function listWorkers(db: Db): Promise<WorkerRow[]> {
  return db.query(
    `select id, runtime, host as "soleWorkerId", slots, started_at as "startedAt",
       seen_at as "seenAt" from workers order by started_at`,
  );
}

/** Just after a restart of the database every worker looks silent, so that time is not counted. */
export async function silentWorkers(db: Db, timeoutMs: number): Promise<string[]> {
  const rows = await db.query<{ id: string }>(
    `select id from workers
     where greatest(seen_at, pg_postmaster_start_time()) < now() - $1 * interval '1 millisecond'`,
    [timeoutMs],
  );
  return rows.map(({ id }) => id);
}

/** Forgets the workers and frees their jobs, which graphile-worker would hold for four hours. */
export async function removeWorkers(db: Db, ids: readonly string[]): Promise<void> {
  if (ids.length === 0) return;
  await db.query(
    `with gone as (delete from workers where id = any($1))
     select graphile_worker.force_unlock_workers($1)`,
    [ids],
  );
}

/** Frees the jobs of a pool that died before its first heartbeat, or after it was removed. */
export async function freeOwnerlessJobs(db: Db, olderThanMs: number): Promise<void> {
  await db.query(
    `select graphile_worker.force_unlock_workers(array(
       select distinct locked_by from graphile_worker.jobs
       where locked_at < now() - $1 * interval '1 millisecond'
         and locked_by not in (select id from workers)))`,
    [olderThanMs],
  );
}
