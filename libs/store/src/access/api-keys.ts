import type { Db } from "../db/db.ts";
import { entity, p, type RowOf } from "../db/entity.ts";
import { isUuid } from "../db/storable.ts";

/** Each may do all that those before it may. */
export const roles = ["viewer", "member", "admin"] as const;
export type Role = (typeof roles)[number];

export type ApiKeyRow = RowOf<typeof apiKeyEntity>;
export const apiKeyEntity = entity("api_keys", {
  id: p.uuid().primary(),
  workspaceId: p.text(),
  name: p.text(),
  role: p.text().$type<Role>(),
  /** Null for a service key, which belongs to the workspace. */
  personId: p.text().nullable(),
  hash: p.text(),
  createdAt: p.datetime(),
  revokedAt: p.datetime().nullable(),
});

export async function insertKey(db: Db, key: ApiKeyRow): Promise<void> {
  await db.em.insert(apiKeyEntity, { ...key });
}

export function findKeys(db: Db, workspaceId: string, personId?: string): Promise<ApiKeyRow[]> {
  return db.em.find(
    apiKeyEntity,
    { workspaceId, ...(personId && { personId }) },
    { orderBy: { createdAt: "asc", id: "asc" } },
  );
}

export async function findKey(db: Db, workspaceId: string, id: string): Promise<ApiKeyRow | null> {
  return isUuid(id) ? db.em.findOne(apiKeyEntity, { workspaceId, id }) : null;
}

/** Takes no workspace: this is how a request finds its own. */
export function findLiveKeyByHash(db: Db, hash: string): Promise<ApiKeyRow | null> {
  return db.em.findOne(apiKeyEntity, { hash, revokedAt: null });
}

export async function markKeyRevoked(db: Db, workspaceId: string, id: string): Promise<Date> {
  const revokedAt = new Date();
  await db.em.nativeUpdate(apiKeyEntity, { workspaceId, id, revokedAt: null }, { revokedAt });
  return revokedAt;
}

export async function saveKeyRole(db: Db, id: string, role: Role): Promise<void> {
  await db.em.nativeUpdate(apiKeyEntity, { id }, { role });
}
