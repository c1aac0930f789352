import { raw } from "@mikro-orm/core";
import type { Db } from "../db/db.ts";
import { entity, p } from "../db/entity.ts";

export const egressSlotEntity = entity("egress_slots", {
  tokenHash: p.text().primary(),
  workspaceId: p.text(),
  body: p.text().nullable(),
  createdAt: p.datetime().defaultRaw("now()"),
});

export async function openEgressSlot(db: Db, workspaceId: string, tokenHash: string) {
  await db.em.insert(egressSlotEntity, { workspaceId, tokenHash });
}

/** The token is the credential, and works once. False when no slot is waiting for it. */
export async function fillEgressSlot(db: Db, tokenHash: string, body: unknown): Promise<boolean> {
  const filled = await db.query(
    "update egress_slots set body = $2 where token_hash = $1 and body is null returning true",
    [tokenHash, JSON.stringify(body)],
  );
  return filled.length > 0;
}

/** Undefined until something was delivered. */
export async function readEgressSlot(db: Db, workspaceId: string, tokenHash: string) {
  const slot = await db.em.findOne(egressSlotEntity, { workspaceId, tokenHash });
  return slot?.body ? (JSON.parse(slot.body) as unknown) : undefined;
}

/** Also drops the slots that crashed workers left: no harness runs for two days. */
export async function closeEgressSlot(db: Db, workspaceId: string, tokenHash: string) {
  const abandoned = { createdAt: { $lt: raw("now() - interval '2 days'") } };
  await db.em.nativeDelete(egressSlotEntity, { $or: [{ workspaceId, tokenHash }, abandoned] });
}
