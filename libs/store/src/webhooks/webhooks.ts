import type { Db } from "../db/db.ts";
import { entity, p, type RowOf } from "../db/entity.ts";
import { isUuid } from "../db/storable.ts";

export const webhookFormats = ["STANDARD", "SLACK"] as const;
export type WebhookFormat = (typeof webhookFormats)[number];

export type WebhookRow = RowOf<typeof webhookEntity>;
export const webhookEntity = entity("webhooks", {
  id: p.uuid().primary(),
  workspaceId: p.text(),
  /** Without the parts that may be a credential. */
  shownUrl: p.text(),
  /** The whole address, and the signing secret. */
  ciphertext: p.text(),
  format: p.text().$type<WebhookFormat>(),
  /** Null for every type of event. */
  events: p.array().nullable(),
  createdBy: p.text(),
  createdAt: p.datetime(),
});

export async function insertWebhook(db: Db, webhook: WebhookRow): Promise<void> {
  await db.em.insert(webhookEntity, { ...webhook });
}

export function findWebhooks(db: Db, workspaceId: string): Promise<WebhookRow[]> {
  return db.em.find(webhookEntity, { workspaceId }, { orderBy: { createdAt: "asc", id: "asc" } });
}

export async function findWebhook(
  db: Db,
  workspaceId: string,
  id: string,
): Promise<WebhookRow | null> {
  return isUuid(id) ? db.em.findOne(webhookEntity, { workspaceId, id }) : null;
}

export async function removeWebhook(db: Db, { workspaceId, id }: WebhookRow): Promise<void> {
  await db.em.nativeDelete(webhookEntity, { workspaceId, id });
}
