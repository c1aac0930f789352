import { setTimeout } from "node:timers/promises";
import pg from "pg";

// Connection, rollback, resources, operator intervention, and a transaction that idled too long.
const transientState = /^(08|40|53|57|25P03)/;

/** Whether the same query may succeed later, as after a restart of the database. */
export function isTransient(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return transientState.test(error.code ?? "");
  if (!(error instanceof Error)) return false;
  const { code } = error as NodeJS.ErrnoException;
  if (code !== undefined)
    return transientState.test(code) || (/^E[A-Z_]+$/.test(code) && !code.startsWith("ERR_"));
  // pg and its pool report a lost connection with a plain error and no code.
  return /connection|not queryable/i.test(error.message);
}

/** Repeats `attempt` while the database is away, so that its restart costs no paid result. */
export async function retryWhileTransient<T>(
  signal: AbortSignal,
  attempt: () => Promise<T>,
  onFailure?: (error: Error) => Promise<void>,
): Promise<T> {
  for (let waitMs = 50; ; waitMs = Math.min(1000, waitMs * 2)) {
    try {
      return await attempt();
    } catch (error) {
      if (signal.aborted || !isTransient(error)) throw error;
      await onFailure?.(error as Error);
      await setTimeout(waitMs);
    }
  }
}
