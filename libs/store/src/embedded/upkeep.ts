import pg from "pg";

const firstAfterMs = 3000;
const everyMs = 10_000;
const logBytes = 64 * 1024 * 1024;

/** Does what a server's autovacuum and checkpointer would, at about their default thresholds. */
export async function upkeep(connection: pg.ClientConfig): Promise<void> {
  const client = new pg.Client(connection);
  // The query in flight reports a lost connection.
  await client.on("error", () => {}).connect();
  try {
    await client.query("select pg_stat_force_next_flush()");
    const due = await client.query<{ command: string }>(
      `select case when bloated then 'vacuum (analyze) ' else 'analyze ' end || name as command
       from (select relid::regclass::text as name,
                    n_dead_tup > 500 + 0.2 * reltuples as bloated,
                    n_mod_since_analyze > 500 + 0.5 * reltuples as changed
             from pg_stat_user_tables join pg_class on oid = relid) tables
       where bloated or changed
       union all
       select 'checkpoint' from pg_control_checkpoint()
       where pg_current_wal_insert_lsn() - redo_lsn > $1`,
      [logBytes],
    );
    for (const { command } of due.rows) await client.query(command);
  } finally {
    await client.end();
  }
}

/** Answers with the function that stops the schedule. */
export function scheduleUpkeep(
  connection: pg.ClientConfig,
  onError: (error: unknown) => void,
): () => Promise<void> {
  let running = Promise.resolve();
  let timer = setTimeout(tick, firstAfterMs);
  function tick(): void {
    running = upkeep(connection)
      .catch(onError)
      .then(() => {
        timer = setTimeout(tick, everyMs);
      });
  }
  return async () => {
    await running;
    clearTimeout(timer);
  };
}
