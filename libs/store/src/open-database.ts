import { MikroORM } from "@mikro-orm/postgresql";
import pg from "pg";
import { checkServer } from "./db/check-server.ts";
import { type Db, dbOf } from "./db/db.ts";
import { escapeInPieces } from "./db/escape-in-pieces.ts";
import { migrate } from "./db/migrate.ts";
import { listen, type Notifications } from "./db/notifications.ts";
import { entities } from "./entities.ts";

export interface Database extends Db {
  notifications: Notifications;
  /** The job queue's own connections. */
  queuePool: pg.Pool;
  close(): Promise<void>;
}

/** Connects to either kind of database, and applies the migrations that are pending. */
export async function openDatabase(connection: pg.PoolConfig): Promise<Database> {
  if (connection.connectionString) await checkServer(connection);
  const queuePool = new pg.Pool({ ...connection, max: 3 });
  // A connection that breaks is dropped from the pool, and the query in flight reports it.
  queuePool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));

  const orm = MikroORM.initSync({
    entities,
    dbName: new pg.Client(connection).database,
    driverOptions: { connection: () => ({ ...connection }), log: { warn() {} } },
    pool: { min: 0, max: 8 },
    ensureDatabase: false,
    allowGlobalContext: true,
    forceUtcTimezone: true,
    metadataCache: { enabled: false },
  });
  escapeInPieces(orm.em.getPlatform());
  const disconnect = async () => void (await Promise.all([orm.close(), queuePool.end()]));

  try {
    await migrate(orm, queuePool);
    const notifications = await listen(connection);
    return Object.assign(dbOf(orm.em), {
      notifications,
      queuePool,
      close: () => notifications.close().then(disconnect),
    });
  } catch (error) {
    await disconnect();
    throw error;
  }
}
