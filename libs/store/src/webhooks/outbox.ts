import type { Db } from "../db/db.ts";
import { storableJson, storableText } from "../db/storable.ts";
import type { DeliveryRow, DeliveryStatus, StoredEvent } from "./deliveries.ts";
import type { WebhookRow } from "./webhooks.ts";

const wanting = "workspace_id = $1 and (events is null or $2 = any(events))";

export async function isEventWanted(db: Db, workspaceId: string, type: string): Promise<boolean> {
  const rows = await db.query(`select from webhooks where ${wanting} limit 1`, [workspaceId, type]);
  return rows.length > 0;
}

/** One delivery for each webhook that wants the event. Answers with whether there is any. */
export async function queueDeliveries(
  tx: Db,
  workspaceId: string,
  event: StoredEvent,
): Promise<boolean> {
  // The lock passes over a webhook that is being deleted, whose foreign key would fail the change.
  const rows = await tx.query(
    `insert into webhook_deliveries (workspace_id, webhook_id, event)
     select $1, id, $3::json from webhooks where ${wanting} for key share
     returning 1`,
    [workspaceId, event.type, storableJson(event)],
  );
  return rows.length > 0;
}

/** A delivery that this process may attempt. `attempts` counts this one, and is its proof. */
export interface ClaimedDelivery
  extends Pick<
    DeliveryRow,
    "id" | "workspaceId" | "webhookId" | "event" | "body" | "attempts" | "createdAt"
  > {
  /** How long it has been in the outbox. */
  waitedMs: number;
}

const claimed = `id, workspace_id as "workspaceId", webhook_id as "webhookId", event, body, attempts,
  created_at as "createdAt", extract(epoch from now() - queued_at)::float8 * 1000 as "waitedMs"`;

/**
 * Takes each webhook's oldest delivery, if that is due, and keeps others from it for `leaseMs`.
 * One that was set aside does not hold back those after it while it waits.
 */
export function claimDeliveries(
  db: Db,
  limit: number,
  leaseMs: number,
): Promise<ClaimedDelivery[]> {
  return db.query(
    `update webhook_deliveries
     set attempts = attempts + 1, set_aside = false,
       next_attempt_at = now() + $2 * interval '1 millisecond'
     where next_attempt_at <= now() and id = any(array(
       select oldest.id from webhooks cross join lateral (
         select id, next_attempt_at from webhook_deliveries
         where webhook_id = webhooks.id and status = 'PENDING'
           and (not set_aside or next_attempt_at <= now())
         order by seq limit 1) as oldest
       where next_attempt_at <= now() order by next_attempt_at limit $1))
     returning ${claimed}`,
    [limit, leaseMs],
  );
}

/** A delivery that passes the queue. It counts as failed until its one attempt says otherwise. */
export function claimNewDelivery(
  db: Db,
  { workspaceId, id }: WebhookRow,
  event: StoredEvent,
): Promise<ClaimedDelivery[]> {
  return db.query(
    `insert into webhook_deliveries
       (workspace_id, webhook_id, event, status, attempts, attempted_at, next_attempt_at)
     select $1, id, $3::json, 'FAILED', 1, now(), null from webhooks where id = $2 for key share
     returning ${claimed}`,
    [workspaceId, id, storableJson(event)],
  );
}

/** Answers with the body that stands: the first that was saved. Undefined if the delivery is gone. */
export async function fixBody(db: Db, id: string, body: string): Promise<string | undefined> {
  const [row] = await db.query<{ body: string }>(
    "update webhook_deliveries set body = coalesce(body, $2) where id = $1 returning body",
    [id, body],
  );
  return row?.body;
}

export interface AttemptOutcome {
  status: DeliveryStatus;
  responseStatus: number | null;
  error: string | null;
  /** Null unless it stays pending. */
  retryInMs: number | null;
  setAside: boolean;
}

/** Changes nothing if a later attempt has begun. */
export async function saveAttempt(
  db: Db,
  { id, attempts }: ClaimedDelivery,
  { status, responseStatus, error, retryInMs, setAside }: AttemptOutcome,
): Promise<void> {
  await db.query(
    `update webhook_deliveries
     set status = $3, response_status = $4, error = $5, set_aside = $7, attempted_at = now(),
       next_attempt_at = now() + $6 * interval '1 millisecond'
     where id = $1 and attempts = $2`,
    [id, attempts, status, responseStatus, error && storableText(error), retryInMs, setAside],
  );
}

/** Makes it due at once, with the whole time for retries before it. */
export async function requeueDelivery(db: Db, { id }: DeliveryRow): Promise<void> {
  await db.query(
    `update webhook_deliveries set status = 'PENDING', queued_at = now(), next_attempt_at = now()
     where id = $1`,
    [id],
  );
}
