import { raw } from "@mikro-orm/core";
import type { Db } from "../db/db.ts";
import { entity, p, type RowOf } from "../db/entity.ts";

/** Workers and runtimes belong to the installation, not to a workspace. */
export type WorkerRow = RowOf<typeof workerEntity>;
export const workerEntity = entity("workers", {
  /** The id of its graphile-worker pool. */
  id: p.text().primary(),
  runtime: p.text(),
  soleWorkerId: p.text().nullable().fieldName("host"),
  slots: p.integer(),
  startedAt: p.datetime().defaultRaw("now()"),
  seenAt: p.datetime().defaultRaw("now()"),
});

export const runtimeEntity = entity("runtimes", { name: p.text().primary() });

export async function announceRuntime(db: Db, name: string): Promise<void> {
  await db.em.qb(runtimeEntity).insert({ name }).onConflict("name").ignore();
}

export async function knownRuntimes(db: Db): Promise<string[]> {
  const rows = await db.em.findAll(runtimeEntity, { orderBy: { name: "asc" } });
  return rows.map(({ name }) => name);
}

export async function heartbeat(
  db: Db,
  { id, runtime, soleWorkerId, slots }: Omit<WorkerRow, "startedAt" | "seenAt">,
): Promise<void> {
  const insert = db.em.qb(workerEntity).insert({ id, runtime, soleWorkerId, slots });
  await insert.onConflict("id").merge({ seenAt: raw("now()") });
}

export function listWorkers(db: Db): Promise<WorkerRow[]> {
  return db.em.findAll(workerEntity, { orderBy: { startedAt: "asc" } });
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
