import { EntitySchema } from "@mikro-orm/core";
import type { Db } from "../db/db.ts";
import { isUuid } from "../db/storable.ts";

/** Each may do all that those before it may. */
export const roles = ["viewer", "member", "admin"] as const;
export type Role = (typeof roles)[number];

export interface ApiKeyRow {
  id: string;
  workspaceId: string;
  name: string;
  role: Role;
  hash: string;
  createdAt: Date;
  revokedAt: Date | null;
}

export const apiKeyEntity = new EntitySchema<ApiKeyRow>({
  name: "ApiKey",
  tableName: "api_keys",
  properties: {
    id: { type: "uuid", primary: true },
    workspaceId: { type: "text" },
    name: { type: "text" },
    role: { type: "text" },
    hash: { type: "text" },
    createdAt: { type: "datetime" },
    revokedAt: { type: "datetime", nullable: true },
  },
});

export async function insertKey(db: Db, key: ApiKeyRow): Promise<void> {
  await db.em.insert(apiKeyEntity, { ...key });
}

export function findKeys(db: Db, workspaceId: string): Promise<ApiKeyRow[]> {
  return db.em.find(apiKeyEntity, { workspaceId }, { orderBy: { createdAt: "asc", id: "asc" } });
}

export async function findKey(db: Db, workspaceId: string, id: string): Promise<ApiKeyRow | null> {
  return isUuid(id) ? db.em.findOne(apiKeyEntity, { workspaceId, id }) : null;
}

/** Takes no workspace: this is how a request finds its own. */
export function findLiveKeyByHash(db: Db, hash: string): Promise<ApiKeyRow | null> {
  return db.em.findOne(apiKeyEntity, { hash, revokedAt: null });
}

export async function markKeyRevoked(
  db: Db,
  workspaceId: string,
  id: string,
): Promise<ApiKeyRow | null> {
  if (!isUuid(id)) return null;
  await db.em.nativeUpdate(
    apiKeyEntity,
    { workspaceId, id, revokedAt: null },
    { revokedAt: new Date() },
  );
  return findKey(db, workspaceId, id);
}
