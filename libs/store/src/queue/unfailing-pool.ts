import { setTimeout } from "node:timers/promises";
import type pg from "pg";

const retryMs = 500;

/**
 * Connections for graphile-worker on which a statement is repeated until it succeeds. After one
 * failure to record a job's end, version 0.17.3 takes no more jobs and may never finish stopping.
 * Once `stopping`, a failed statement is dropped: the worker's removal frees the jobs that it held.
 */
export function unfailingPool(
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
