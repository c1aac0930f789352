import { sharedWorkspace } from "../access/workspaces.ts";
import type { Db } from "../db/db.ts";
import type { TableColumn } from "./table-columns.ts";
import type { MovedTable } from "./tables.ts";

const batchRows = 2000;
const batchBytes = 2 * 1024 * 1024;

/** `work` sees the database as it was at one instant. */
export function inSnapshot<T>(db: Db, work: (tx: Db) => Promise<T>): Promise<T> {
  return db.transaction(async (tx) => {
    await tx.query("set transaction isolation level repeatable read, read only");
    return work(tx);
  });
}

/** A table's rows as JSON lists of texts, in batches of a bounded size. Call it in a snapshot. */
export async function* copyOut(
  tx: Db,
  workspaceId: string,
  table: MovedTable,
  columns: readonly TableColumn[],
): AsyncGenerator<string[]> {
  const { name, where = "workspace_id = $1" } = table;
  const order = table.orderBy ? `order by ${table.orderBy}` : "";
  // JSON writes a time in one way, whatever the server's settings.
  const texts = columns.map(({ name, type }) =>
    type.startsWith("timestamp") ? `to_json("${name}") #>> '{}'` : `"${name}"::text`,
  );
  const size = texts.map((text) => `coalesce(octet_length(${text}), 0)`).join(" + ");

  async function read(addresses: string[]): Promise<string[]> {
    const rows = await tx.query<{ json: string }>(
      `select to_json(array[${texts}])::text as json from ${name} where ctid = any($1::tid[]) ${order}`,
      [addresses],
    );
    return rows.map(({ json }) => json);
  }

  // One row may hold megabytes, so sizes are read first. A row keeps its address within a snapshot.
  await tx.query(
    `declare moved no scroll cursor for select ctid::text, ${size} as size from ${name} where ${where} ${order}`,
    [workspaceId],
  );
  for (;;) {
    const rows = await tx.query<{ ctid: string; size: number }>(`fetch ${batchRows} from moved`);
    if (rows.length === 0) break;
    let addresses: string[] = [];
    let bytes = 0;
    for (const { ctid, size } of rows) {
      addresses.push(ctid);
      bytes += size;
      if (bytes < batchBytes) continue;
      yield await read(addresses);
      addresses = [];
      bytes = 0;
    }
    if (addresses.length > 0) yield await read(addresses);
  }
  await tx.query("close moved");
}

/** A version of `_shared`, by what identifies it in any database. */
export interface SharedVersion {
  id: string;
  kind: string;
  name: string;
  version: string;
  contentHash: string;
}

export function sharedVersionsUsed(db: Db, workspaceId: string): Promise<SharedVersion[]> {
  return db.query(
    `select id, kind, name, version, content_hash as "contentHash" from registry_versions
     where workspace_id = $2 and workspace_id <> $1
       and id in (select unnest(version_ids) from scorecards where workspace_id = $1)`,
    [workspaceId, sharedWorkspace],
  );
}
