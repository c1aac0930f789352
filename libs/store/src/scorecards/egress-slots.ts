import type { Db } from "../db/db.ts";

export async function openEgressSlot(
  db: Db,
  workspaceId: string,
  tokenHash: string,
): Promise<void> {
  await db.query("insert into egress_slots (workspace_id, token_hash) values ($1, $2)", [
    workspaceId,
    tokenHash,
  ]);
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
export async function readEgressSlot(
  db: Db,
  workspaceId: string,
  tokenHash: string,
): Promise<unknown> {
  const [slot] = await db.query<{ body: string | null }>(
    "select body from egress_slots where workspace_id = $1 and token_hash = $2",
    [workspaceId, tokenHash],
  );
  return slot?.body ? JSON.parse(slot.body) : undefined;
}

/** Also drops the slots that crashed workers left: no harness runs for two days. */
export async function closeEgressSlot(
  db: Db,
  workspaceId: string,
  tokenHash: string,
): Promise<void> {
  await db.query(
    `delete from egress_slots
     where (workspace_id = $1 and token_hash = $2) or created_at < now() - interval '2 days'`,
    [workspaceId, tokenHash],
  );
}
