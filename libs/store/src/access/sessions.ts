import { EntitySchema } from "@mikro-orm/core";
import type { Db } from "../db/db.ts";

/** A browser's session, or the token of a sign-in link. It stands for a key, or for the operator. */
export interface SessionRow {
  hash: string;
  workspaceId: string;
  keyId: string | null;
  operatorProof: string | null;
  expiresAt: Date;
}

export const sessionEntity = new EntitySchema<SessionRow>({
  name: "Session",
  tableName: "sessions",
  properties: {
    hash: { type: "text", primary: true },
    workspaceId: { type: "text" },
    keyId: { type: "uuid", nullable: true },
    operatorProof: { type: "text", nullable: true },
    expiresAt: { type: "datetime" },
  },
});

export async function insertSession(db: Db, session: SessionRow): Promise<void> {
  await db.em.nativeDelete(sessionEntity, { expiresAt: { $lt: new Date() } });
  await db.em.insert(sessionEntity, { ...session });
}

export function findLiveSession(db: Db, hash: string): Promise<SessionRow | null> {
  return db.em.findOne(sessionEntity, { hash, expiresAt: { $gt: new Date() } });
}

export async function deleteSession(db: Db, hash: string): Promise<boolean> {
  return (await db.em.nativeDelete(sessionEntity, { hash })) > 0;
}
