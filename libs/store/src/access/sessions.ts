import type { Db } from "../db/db.ts";
import { entity, p, type RowOf } from "../db/entity.ts";

/** A browser's session, or the token of a sign-in link. It stands for a key, a person or the operator. */
export type SessionRow = RowOf<typeof sessionEntity>;
export const sessionEntity = entity("sessions", {
  hash: p.text().primary(),
  workspaceId: p.text(),
  keyId: p.uuid().nullable(),
  personId: p.text().nullable(),
  operatorProof: p.text().nullable(),
  expiresAt: p.datetime(),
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

export async function deleteSessionsOf(
  db: Db,
  workspaceId: string,
  personId: string,
): Promise<void> {
  await db.em.nativeDelete(sessionEntity, { workspaceId, personId });
}

export async function moveSession(db: Db, hash: string, workspaceId: string): Promise<void> {
  await db.em.nativeUpdate(sessionEntity, { hash }, { workspaceId });
}
