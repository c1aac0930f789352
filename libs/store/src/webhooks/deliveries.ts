import type { Db } from "../db/db.ts";
import { entity, p, type RowOf } from "../db/entity.ts";
import { isUuid } from "../db/storable.ts";
import type { WebhookRow } from "./webhooks.ts";

export const deliveryStatuses = ["PENDING", "DELIVERED", "FAILED"] as const;
export type DeliveryStatus = (typeof deliveryStatuses)[number];

export interface StoredEvent {
  type: string;
  /** What happened, in a sentence or two for people. */
  text: string;
  /** The page of the web app that shows it. */
  path: string;
  data: object;
}

export type DeliveryRow = RowOf<typeof deliveryEntity>;
/** For reading the log. The outbox writes it. */
export const deliveryEntity = entity("webhook_deliveries", {
  id: p.uuid().primary(),
  seq: p.bigint("number"),
  workspaceId: p.text(),
  webhookId: p.uuid(),
  event: p.json<StoredEvent>(),
  body: p.text().nullable(),
  status: p.text().$type<DeliveryStatus>(),
  attempts: p.integer(),
  responseStatus: p.integer().nullable(),
  error: p.text().nullable(),
  createdAt: p.datetime(),
  attemptedAt: p.datetime().nullable(),
  nextAttemptAt: p.datetime().nullable(),
});

export async function findDelivery(
  db: Db,
  workspaceId: string,
  id: string,
): Promise<DeliveryRow | null> {
  return isUuid(id) ? db.em.findOne(deliveryEntity, { workspaceId, id }) : null;
}

/** Newest first. */
export function pageDeliveries(
  db: Db,
  { workspaceId, id }: WebhookRow,
  { limit, after }: { limit: number; after: number | undefined },
): Promise<DeliveryRow[]> {
  return db.em.find(
    deliveryEntity,
    { workspaceId, webhookId: id, ...(after !== undefined && { seq: { $lt: after } }) },
    { orderBy: { seq: "desc" }, limit },
  );
}

export function countDeliveries(db: Db, { id }: WebhookRow, status: DeliveryStatus) {
  return db.em.count(deliveryEntity, { webhookId: id, status });
}

/** Those that still wait are kept. */
export async function deleteDeliveriesBefore(
  db: Db,
  { id }: WebhookRow,
  time: Date,
): Promise<void> {
  await db.em.nativeDelete(deliveryEntity, {
    webhookId: id,
    status: { $ne: "PENDING" },
    attemptedAt: { $lt: time },
  });
}
