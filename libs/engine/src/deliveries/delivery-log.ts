import { EntryNotFound } from "@scorecast/core";
import {
  claimNewDelivery,
  countDeliveries,
  type DeliveryRow,
  findDelivery,
  notify,
  pageDeliveries,
  requeueDelivery,
  type WebhookRow,
} from "@scorecast/store";
import { z } from "zod";
import { type Actor, requireRole } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import type { Engine } from "../engine.ts";
import { type Page, type PageRequest, paginate } from "../paginate.ts";
import { outboxTopic } from "../webhooks/emit-event.ts";
import { noSuchWebhook, requireWebhook, targetOf } from "../webhooks/webhooks.ts";
import { attemptDelivery } from "./attempt-delivery.ts";
import { retryForMs } from "./next-step.ts";

/** Newest first. It relies on the webhook's having been found for the actor. */
export function listDeliveries(
  { db }: Engine,
  webhook: WebhookRow,
  request: PageRequest = {},
): Promise<Page<DeliveryRow>> {
  return paginate(request, {
    key: z.int(),
    keyOf: ({ seq }: DeliveryRow) => seq,
    fetch: (page) => pageDeliveries(db, webhook, page),
  });
}

export function pendingDeliveries({ db }: Engine, webhook: WebhookRow): Promise<number> {
  return countDeliveries(db, webhook, "PENDING");
}

/** Sends a `webhook.test` event at once, and only once. Answers when the receiver has. */
export async function testWebhook(engine: Engine, actor: Actor, id: string): Promise<DeliveryRow> {
  const webhook = await requireWebhook(engine, actor, id);
  const event = {
    type: "webhook.test",
    text: `This is a test from Scorecast, sent by ${actor.name}.`,
    path: "/webhooks",
    data: { id: webhook.id },
  };
  const [delivery] = await engine.db.transaction(async (tx) => {
    await audit(tx, actor, "webhook.tested", targetOf(webhook));
    return claimNewDelivery(tx, webhook, event);
  });
  if (!delivery) throw noSuchWebhook();
  await attemptDelivery(engine, { ...delivery, waitedMs: retryForMs });
  return requireDelivery(engine, actor, delivery.id);
}

/** Sends it again, with the same id and body. */
export async function resendDelivery(
  engine: Engine,
  actor: Actor,
  id: string,
): Promise<DeliveryRow> {
  const delivery = await requireDelivery(engine, actor, id);
  const webhook = await requireWebhook(engine, actor, delivery.webhookId);
  await engine.db.transaction(async (tx) => {
    await requeueDelivery(tx, delivery);
    await audit(tx, actor, "webhook.resent", targetOf(webhook), { delivery: delivery.id });
    await notify(tx, outboxTopic, "");
  });
  return requireDelivery(engine, actor, id);
}

async function requireDelivery({ db }: Engine, actor: Actor, id: string): Promise<DeliveryRow> {
  requireRole(actor, "admin");
  const delivery = await findDelivery(db, actor.workspaceId, id);
  if (delivery) return delivery;
  throw new EntryNotFound("There is no such delivery. Its webhook may have been deleted.", "id");
}
