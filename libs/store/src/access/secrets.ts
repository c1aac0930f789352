import type { Db } from "../db/db.ts";
import { entity, p, type RowOf } from "../db/entity.ts";
import { storableText } from "../db/storable.ts";

export type SecretRow = RowOf<typeof secretEntity>;
export const secretEntity = entity("secrets", {
  workspaceId: p.text().primary(),
  name: p.text().primary(),
  ciphertext: p.text(),
  /** Empty: the provider's own. */
  origins: p.json<string[]>(),
  updatedAt: p.datetime(),
});

export function findSecret(db: Db, workspaceId: string, name: string): Promise<SecretRow | null> {
  return db.em.findOne(secretEntity, { workspaceId, name: storableText(name) });
}

export function findSecrets(db: Db, workspaceId: string): Promise<SecretRow[]> {
  return db.em.find(secretEntity, { workspaceId }, { orderBy: { name: "asc" } });
}

export async function saveSecret(db: Db, secret: SecretRow): Promise<void> {
  await db.em.upsert(secretEntity, { ...secret });
}

export async function removeSecret(db: Db, workspaceId: string, name: string): Promise<boolean> {
  return (await db.em.nativeDelete(secretEntity, { workspaceId, name: storableText(name) })) > 0;
}
