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
