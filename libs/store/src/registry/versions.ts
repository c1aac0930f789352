import { randomUUID } from "node:crypto";
import type { ContentOf, RegistryKind } from "@scorecast/core";
import { sharedWorkspace } from "../access/workspaces.ts";
import type { Db } from "../db/db.ts";
import { asJson, entity, p, type RowOf } from "../db/entity.ts";
import { containing, isUuid, storableText } from "../db/storable.ts";

/** Names all the versions of one id. */
export interface EntryKey<K extends RegistryKind = RegistryKind> {
  /** The owner: the reader's own workspace, or `_shared`. A dataset's cases have the same one. */
  workspaceId: string;
  kind: K;
  name: string;
}

export const versionEntity = entity("registry_versions", {
  id: p.uuid().primary(),
  workspaceId: p.text(),
  kind: p.text().$type<RegistryKind>(),
  name: p.text(),
  version: p.text(),
  content: p.json<unknown>(),
  contentHash: p.text(),
  /** A dataset's cases. Null for the other kinds. */
  uploadId: p.uuid().nullable(),
  /** Those that were on it when it was read. */
  versionTags: p
    .json<string[]>()
    .formula(
      (version) =>
        `to_json(array(select tag from version_tags where version_id = ${version}.id order by tag))`,
    ),
  createdBy: p.text(),
  createdAt: p.datetime(),
  deletedAt: p.datetime().nullable(),
});

export interface VersionRow<K extends RegistryKind = RegistryKind>
  extends RowOf<typeof versionEntity> {
  kind: K;
  content: ContentOf<K>;
}

/** The workspace's own and those of `_shared`, tombstones too. Unknown ids are left out. */
export async function loadVersions(
  db: Db,
  workspaceId: string,
  ids: readonly string[],
): Promise<VersionRow[]> {
  if (ids.length === 0) return [];
  const where = { workspaceId: [workspaceId, sharedWorkspace], id: ids.filter(isUuid) };
  return (await db.em.find(versionEntity, where)) as VersionRow[];
}

/** The same by name; without `names`, all of the kind. */
export async function findVersions<K extends RegistryKind>(
  db: Db,
  workspaceId: string,
  kind: K,
  names?: readonly string[],
): Promise<VersionRow<K>[]> {
  return (await db.em.find(versionEntity, {
    workspaceId: [workspaceId, sharedWorkspace],
    kind: kind as RegistryKind,
    ...(names && { name: names.map(storableText) }),
  })) as VersionRow<K>[];
}

/** The ids that have a live version here or in `_shared`, in order. */
export async function pageEntryNames(
  db: Db,
  workspaceId: string,
  kind: RegistryKind,
  page: { after?: string | undefined; limit: number; search?: string | null | undefined },
): Promise<string[]> {
  const rows = await db.query<{ name: string }>(
    `select distinct name from registry_versions
     where workspace_id in ($1, $2) and kind = $3 and deleted_at is null and name > $4
       and (name ilike $5 or content->>'description' ilike $5)
     order by name limit $6`,
    [
      workspaceId,
      sharedWorkspace,
      kind,
      storableText(page.after ?? ""),
      containing(page.search ?? ""),
      page.limit,
    ],
  );
  return rows.map(({ name }) => name);
}

/** Until the transaction ends, nobody else changes this workspace's registry. */
export async function lockRegistry(tx: Db, workspaceId: string): Promise<void> {
  await tx.query("select from workspaces where id = $1 for no key update", [workspaceId]);
}

export type NewVersion = Omit<VersionRow, "id" | "versionTags" | "createdAt" | "deletedAt">;

export async function insertVersion(db: Db, given: NewVersion): Promise<VersionRow> {
  const row = { ...given, id: randomUUID(), createdAt: new Date(), deletedAt: null };
  await db.em.insert(versionEntity, { ...row, content: asJson(row.content) });
  return { ...row, versionTags: [] };
}

export async function markVersionDeleted(
  db: Db,
  workspaceId: string,
  id: string,
  deletedAt: Date,
): Promise<void> {
  await db.em.nativeUpdate(versionEntity, { workspaceId, id, deletedAt: null }, { deletedAt });
}
