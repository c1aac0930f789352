import type { Db } from "../db/db.ts";

export interface TableColumn {
  name: string;
  /** As SQL writes it. */
  type: string;
}

/** A row by column, each value in Postgres's text form, which keeps JSON and numbers as they are. */
export type TextRow = Record<string, string | null>;

/** Those that travel: not the workspace, and none that the database numbers by itself. */
export function tableColumns(db: Db, table: string): Promise<TableColumn[]> {
  return db.query(
    `select attname as name, format_type(atttypid, atttypmod) as type from pg_attribute
     where attrelid = $1::regclass and attnum > 0 and not attisdropped
       and attidentity = '' and attgenerated = '' and attname <> 'workspace_id'
     order by attnum`,
    [table],
  );
}
