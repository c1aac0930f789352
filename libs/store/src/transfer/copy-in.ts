import pg from "pg";
import type { Db } from "../db/db.ts";
import type { TableColumn, TextRow } from "./table-columns.ts";
import { type IdTable, type MovedTable, movedTables } from "./tables.ts";

/** The rows become the workspace's, whatever they say. `columns` come from `tableColumns`. */
export async function copyIn(
  tx: Db,
  workspaceId: string,
  table: MovedTable,
  columns: readonly TableColumn[],
  rows: readonly TextRow[],
): Promise<void> {
  const names = columns.map(({ name }) => `"${name}"`);
  await tx.query(
    `insert into ${table.name} (workspace_id, ${names})
     select $1, ${columns.map(({ name, type }) => `"${name}"::${type}`)}
     from unnest(${columns.map((_, index) => `$${index + 2}::text[]`)}) as given (${names})`,
    [workspaceId, ...columns.map(({ name }) => rows.map((row) => row[name]))],
  );
}

/** Whether the database refused a value or a constraint, as opposed to failing itself. */
export function isBadRow(error: unknown): error is Error {
  return error instanceof pg.DatabaseError && /^(22|23|54)/.test(error.code ?? "");
}

/** The first table that makes the workspace count as not empty. */
export async function occupiedTable(db: Db, workspaceId: string): Promise<string | undefined> {
  for (const { name } of movedTables.filter(({ incidental }) => !incidental)) {
    const rows = await db.query(`select from ${name} where workspace_id = $1 limit 1`, [
      workspaceId,
    ]);
    if (rows.length > 0) return name;
  }
  return undefined;
}

/** Imports take turns, as two of one file would both find its ids free. */
export async function lockImports(tx: Db): Promise<void> {
  await tx.query("select pg_advisory_xact_lock(hashtext('scorecast import'))");
}

/** In any workspace. */
export async function isIdTaken(db: Db, table: IdTable, id: string): Promise<boolean> {
  return (await db.query(`select from ${table} where id = $1`, [id])).length > 0;
}

/** Cached replies make room for those of an import. */
export async function clearReplies(tx: Db, workspaceId: string): Promise<void> {
  await tx.query("delete from judge_replies where workspace_id = $1", [workspaceId]);
}
