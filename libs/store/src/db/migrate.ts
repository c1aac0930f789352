import { setTimeout } from "node:timers/promises";
import type { MikroORM } from "@mikro-orm/postgresql";
import { Logger, runMigrations } from "graphile-worker";
import type pg from "pg";
import { migrations } from "../../../../migrations/index.ts";
import { type Db, dbOf } from "./db.ts";

const lockMigrations = "select pg_advisory_xact_lock(hashtext('scorecast migrations'))";

/** Brings the database up to date. Safe when several processes start at once. */
export async function migrate(orm: MikroORM, pool: pg.Pool): Promise<void> {
  const applied = await appliedMigrations(dbOf(orm.em));
  const unknown = applied.find((name) => !migrations.some((known) => known.name === name));
  if (unknown !== undefined) {
    throw new Error(
      `This database was written by a newer Scorecast (migration ${unknown}). Upgrade Scorecast.`,
    );
  }
  await migrateQueue(pool);
  if (applied.length < migrations.length) await applyPending(orm);
}

function appliedMigrations(db: Db): Promise<string[]> {
  return db.transaction(async (tx) => {
    await tx.query(lockMigrations);
    // MikroORM would create its table outside the lock.
    await tx.query(`do $$ begin if to_regclass('mikro_orm_migrations') is null then
      create table mikro_orm_migrations (
        id serial primary key, name varchar(255) unique, executed_at timestamptz default now());
      end if; end $$`);
    const rows = await tx.query<{ name: string }>("select name from mikro_orm_migrations");
    return rows.map(({ name }) => name);
  });
}

async function applyPending(orm: MikroORM): Promise<void> {
  const { Migrator } = await import("@mikro-orm/migrations");
  const migrationsList = await Promise.all(
    migrations.map(async ({ name, load }) => ({ name, class: (await load()).default })),
  );
  const defaults = orm.config.get("migrations");
  orm.config.set("migrations", {
    ...defaults,
    migrationsList,
    snapshot: false,
    silent: true,
    disableForeignKeys: false,
  });
  const migrator = new Migrator(orm.em);
  // That check would use a second connection, which the embedded database blocks below.
  Object.assign(migrator, { ensureDatabase: async () => {} });
  // It would look for its table in `public`. With no schema, the search path finds it.
  Object.assign(migrator.getStorage(), { getTableName: () => ({ tableName: defaults.tableName }) });
  await dbOf(orm.em).transaction(async (tx) => {
    await tx.query(lockMigrations);
    const transaction = tx.em.getTransactionContext();
    migrator.getStorage().setMasterMigration(transaction);
    await migrator.up({ transaction });
  });
}

// Unique violation, duplicate schema, table or object, and deadlock.
const lostRace = new Set(["23505", "42P06", "42P07", "42710", "40P01"]);

/** graphile-worker takes no lock, but each of its steps is atomic: the loser of a race goes again. */
async function migrateQueue(pgPool: pg.Pool): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await runMigrations({ pgPool, logger: new Logger(() => () => {}) });
    } catch (error) {
      if (attempt === 20 || !lostRace.has((error as pg.DatabaseError).code ?? "")) throw error;
      await setTimeout(50 * attempt);
    }
  }
}
