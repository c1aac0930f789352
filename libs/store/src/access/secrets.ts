import { EntitySchema, type PrimaryKeyProp } from "@mikro-orm/core";
import type { Db } from "../db/db.ts";
import { storableText } from "../db/storable.ts";

export interface SecretRow {
  [PrimaryKeyProp]?: ["workspaceId", "name"];
  workspaceId: string;
  name: string;
  ciphertext: string;
  /** Empty: the provider's own. */
  origins: string[];
  updatedAt: Date;
}

export const secretEntity = new EntitySchema<SecretRow>({
  name: "Secret",
  tableName: "secrets",
  properties: {
    workspaceId: { type: "text", primary: true },
    name: { type: "text", primary: true },
    ciphertext: { type: "text" },
    origins: { type: "json" },
    updatedAt: { type: "datetime" },
  },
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
