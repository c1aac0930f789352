import type { Db } from "../db/db.ts";
import { asJson, entity, p, type RowOf } from "../db/entity.ts";
import { containing, isUuid, storableText } from "../db/storable.ts";

export type AuditDetails = Record<string, unknown>;

export type AuditEntryRow = RowOf<typeof auditEntryEntity>;
export const auditEntryEntity = entity("audit_entries", {
  id: p.bigint("number").primary().autoincrement(),
  workspaceId: p.text(),
  at: p.datetime().defaultRaw("clock_timestamp()"),
  /** The name that the actor had then. */
  actor: p.text(),
  actorId: p.text(),
  /** The key that was used, if one was. */
  keyId: p.uuid().nullable(),
  action: p.text(),
  target: p.text(),
  details: p.json<AuditDetails>(),
});

export async function insertAuditEntry(
  tx: Db,
  { target, details, ...entry }: Omit<AuditEntryRow, "id" | "at">,
): Promise<void> {
  const { em } = tx;
  if (!em.isInTransaction())
    throw new Error(`${entry.action} must be recorded in the transaction that does it.`);
  await em.insert(auditEntryEntity, {
    ...entry,
    target: storableText(target),
    details: asJson(details),
  });
}

export interface AuditFilter {
  /** Part of the actor's name, the action or the target. */
  search?: string | null | undefined;
  since?: Date | null | undefined;
}

/** Newest first. */
export function pageAuditEntries(
  db: Db,
  workspaceId: string,
  { search, since }: AuditFilter,
  { limit, after }: { limit: number; after: number | undefined },
): Promise<AuditEntryRow[]> {
  const found = search && { $ilike: containing(search) };
  return db.em.find(
    auditEntryEntity,
    {
      workspaceId,
      ...(after !== undefined && { id: { $lt: after } }),
      ...(since && { at: { $gte: since } }),
      ...(found && { $or: [{ actor: found }, { action: found }, { target: found }] }),
    },
    { orderBy: { id: "desc" }, limit },
  );
}

/** The last deletion of a scorecard that a gate would have found by this id or name. */
export async function findBaselineDeletion(db: Db, workspaceId: string, idOrName: string) {
  const named = isUuid(idOrName)
    ? "target like '%(' || lower($2) || ')'"
    : "details->>'baselineOf' = $2";
  const [row] = await db.query<{ actor: string; at: Date; createdAt: Date }>(
    `select actor, at, (details->>'createdAt')::timestamptz as "createdAt" from audit_entries
     where workspace_id = $1 and action = 'scorecard.deleted' and ${named}
     order by id desc limit 1`,
    [workspaceId, storableText(idOrName)],
  );
  return row;
}
