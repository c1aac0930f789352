import type { EntityManager } from "@mikro-orm/postgresql";
import pg from "pg";

/** The database, or one transaction in it. Every store function takes one. */
export interface Db {
  /** For ordinary queries on entities. Each read of it gives a fresh identity map. */
  readonly em: EntityManager;
  /** For set-based SQL, with `$1` parameters. */
  query<Row>(text: string, params?: unknown[]): Promise<Row[]>;
  /**
   * Inside a transaction this joins it. The embedded database has one session, so `work` must
   * use only the `Db` that it is given, and never await the outside world.
   */
  transaction<T>(work: (tx: Db) => Promise<T>): Promise<T>;
}

interface ClientSource {
  acquireConnection(): Promise<pg.Client>;
  releaseConnection(client: pg.Client): Promise<void>;
}

/** MikroORM would inline the parameters into the text, so SQL goes straight to its connection. */
export function dbOf(root: EntityManager): Db {
  const inTransaction = root.isInTransaction();
  const knex = root.getTransactionContext<ReturnType<EntityManager["getKnex"]>>() ?? root.getKnex();
  const source: ClientSource = knex.client;

  const db: Db = {
    get em() {
      return root.fork({ keepTransactionContext: true });
    },
    async query<Row>(text: string, values: unknown[] = []) {
      const client = await source.acquireConnection();
      try {
        return (await client.query({ text, values, types: pg.types })).rows as Row[];
      } finally {
        await source.releaseConnection(client);
      }
    },
    async transaction(work) {
      if (inTransaction) return work(db);
      // Not `em.transactional`: its AsyncLocalStorage would slow every promise in the process.
      const connection = root.getConnection();
      return connection.transactional((context) => {
        const em = root.fork();
        em.setTransactionContext(context);
        return work(dbOf(em));
      });
    },
  };
  return db;
}

/** For look-ups that Postgres overrates, and would take longer to compile than to make. */
export function withoutJit<T>(db: Db, read: (tx: Db) => Promise<T>): Promise<T> {
  return db.transaction(async (tx) => {
    await tx.query("set local jit = off");
    return read(tx);
  });
}
