import type { Db } from "../db/db.ts";
import type { EntryKey, VersionRow } from "./versions.ts";

export interface TagMove {
  tag: string;
  /** Null for a new tag. */
  from: VersionRow | null;
  /** Null for one that is removed. */
  to: VersionRow | null;
}

export interface TagChangeRow {
  tag: string;
  from: string | null;
  to: string | null;
  by: string;
  at: Date;
}

/** Moves and logs it. The caller holds `lockRegistry`. */
export async function saveTagMove(
  tx: Db,
  entry: EntryKey,
  { tag, from, to }: TagMove,
  by: string,
): Promise<void> {
  const key = [entry.workspaceId, entry.kind, entry.name, tag];
  await tx.query(
    "delete from version_tags where workspace_id = $1 and kind = $2 and name = $3 and tag = $4",
    key,
  );
  if (to) {
    await tx.query(
      "insert into version_tags (workspace_id, kind, name, tag, version_id) values ($1, $2, $3, $4, $5)",
      [...key, to.id],
    );
  }
  await tx.query(
    `insert into version_tag_changes (workspace_id, kind, name, tag, from_version, to_version, changed_by)
     values ($1, $2, $3, $4, $5, $6, $7)`,
    [...key, from?.version, to?.version, by],
  );
}

/** Newest first. */
export function findTagChanges(db: Db, entry: EntryKey, limit: number): Promise<TagChangeRow[]> {
  return db.query(
    `select tag, from_version as "from", to_version as "to", changed_by as by, changed_at as at
     from version_tag_changes where workspace_id = $1 and kind = $2 and name = $3
     order by id desc limit $4`,
    [entry.workspaceId, entry.kind, entry.name, limit],
  );
}
