import type { Db } from "../db/db.ts";
import { entity, p, type RowOf } from "../db/entity.ts";
import type { EntryKey, VersionRow } from "./versions.ts";

export interface TagMove {
  tag: string;
  /** Null for a new tag. */
  from: VersionRow | null;
  /** Null for one that is removed. */
  to: VersionRow | null;
}

export const tagEntity = entity("version_tags", {
  workspaceId: p.text().primary(),
  kind: p.text().primary(),
  name: p.text().primary(),
  tag: p.text().primary(),
  versionId: p.uuid(),
});

export type TagChangeRow = Pick<RowOf<typeof tagChangeEntity>, "tag" | "from" | "to" | "by" | "at">;
export const tagChangeEntity = entity("version_tag_changes", {
  id: p.bigint("string").primary(),
  workspaceId: p.text(),
  kind: p.text(),
  name: p.text(),
  tag: p.text(),
  from: p.text().nullable().fieldName("from_version"),
  to: p.text().nullable().fieldName("to_version"),
  by: p.text().fieldName("changed_by"),
  at: p.datetime().fieldName("changed_at").defaultRaw("clock_timestamp()"),
});

/** Moves and logs it. The caller holds `lockRegistry`. */
export async function saveTagMove(
  { em }: Db,
  { workspaceId, kind, name }: EntryKey,
  { tag, from, to }: TagMove,
  by: string,
): Promise<void> {
  const key = { workspaceId, kind, name, tag };
  await em.nativeDelete(tagEntity, key);
  if (to) await em.insert(tagEntity, { ...key, versionId: to.id });
  await em.insert(tagChangeEntity, { ...key, from: from?.version, to: to?.version, by });
}

/** Newest first. */
export async function findTagChanges(
  db: Db,
  { workspaceId, kind, name }: EntryKey,
  limit: number,
): Promise<TagChangeRow[]> {
  const newest = { orderBy: { id: "desc" }, limit } as const;
  const changes = await db.em.find(tagChangeEntity, { workspaceId, kind, name }, newest);
  return changes.map(({ tag, from, to, by, at }) => ({ tag, from, to, by, at }));
}
