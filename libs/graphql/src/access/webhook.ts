import {
  createWebhook,
  type DeliveryRow,
  deleteWebhook,
  deliveryStatuses,
  eventTypes,
  getWebhook,
  listDeliveries,
  listWebhooks,
  type NewWebhook,
  pendingDeliveries,
  resendDelivery,
  testWebhook,
  type WebhookRow,
  webhookFormats,
} from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { connectionOf, pageArgs } from "../connection.ts";
import { resultOf } from "../problem.ts";

const Format = builder.enumType("WebhookFormat", { values: webhookFormats });
const Status = builder.enumType("WebhookDeliveryStatus", { values: deliveryStatuses });

const Delivery = builder.objectRef<DeliveryRow>("WebhookDelivery").implement({
  description: "One event on its way to one webhook.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "The webhook-id header of every attempt." }),
    type: t.string({ resolve: ({ event }) => event.type }),
    summary: t.string({ resolve: ({ event }) => event.text }),
    body: t.exposeString("body", orNull("Null until it is first sent.")),
    status: t.expose("status", { type: Status }),
    attempts: t.exposeInt("attempts"),
    responseStatus: t.exposeInt(
      "responseStatus",
      orNull("Of the last attempt. Null if the receiver gave no answer."),
    ),
    error: t.exposeString("error", orNull("Why the last attempt failed, or null.")),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    attemptedAt: t.expose("attemptedAt", {
      type: "DateTime",
      nullable: true,
      description: "When the last attempt ended, or null.",
    }),
    nextAttemptAt: t.expose("nextAttemptAt", {
      type: "DateTime",
      nullable: true,
      description: "The earliest time of the next attempt. Null unless it is pending.",
    }),
  }),
});

const Deliveries = connectionOf(Delivery);

const Webhook = builder.objectRef<WebhookRow>("Webhook").implement({
  fields: (t) => ({
    id: t.exposeID("id"),
    url: t.exposeString("shownUrl", {
      description: "Without its query, or a Slack webhook's path, which may be credentials.",
    }),
    format: t.expose("format", { type: Format }),
    events: t.exposeStringList("events", orNull("Null for every type.")),
    createdBy: t.exposeString("createdBy"),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    pending: t.int({
      description: "How many deliveries wait to be sent.",
      resolve: (webhook, _, { engine }) => pendingDeliveries(engine, webhook),
    }),
    deliveries: t.field({
      type: Deliveries,
      description: "Newest first.",
      args: pageArgs(t.arg),
      resolve: (webhook, page, { engine }) => listDeliveries(engine, webhook, page),
    }),
  }),
});

const Created = builder.objectRef<NewWebhook>("WebhookCreated").implement({
  fields: (t) => ({
    webhook: t.expose("webhook", { type: Webhook }),
    secret: t.exposeString("secret", { description: "It signs events. Shown only this once." }),
  }),
});

const Deleted = builder.objectRef<WebhookRow>("WebhookDeleted").implement({
  fields: (t) => ({ id: t.exposeID("id") }),
});

builder.queryFields((t) => ({
  webhooks: t.field({
    type: [Webhook],
    role: "admin",
    resolve: (_, __, { engine, actor }) => listWebhooks(engine, actor),
  }),
  webhook: t.field({
    type: Webhook,
    role: "admin",
    nullable: true,
    description: "Null when the workspace has no such webhook.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, { engine, actor }) => getWebhook(engine, actor, id),
  }),
  webhookEventTypes: t.stringList({ role: "admin", resolve: () => eventTypes }),
}));

builder.mutationFields((t) => ({
  webhookCreate: t.field({
    type: resultOf("WebhookCreateResult", Created, ["InvalidSpec", "InvalidState"]),
    role: "admin",
    args: {
      url: t.arg.string({ required: true }),
      format: t.arg({
        type: Format,
        description: "Left out: SLACK for hooks.slack.com, otherwise STANDARD.",
      }),
      events: t.arg.stringList({ description: "Left out: every type." }),
    },
    resolve: (_, input, { engine, actor }) => createWebhook(engine, actor, input),
  }),
  webhookDelete: t.field({
    type: resultOf("WebhookDeleteResult", Deleted, ["EntryNotFound"]),
    role: "admin",
    description: "With its log, and what still waits to be sent.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, { engine, actor }) => deleteWebhook(engine, actor, id),
  }),
  webhookTest: t.field({
    type: resultOf("WebhookTestResult", Delivery, ["EntryNotFound"]),
    role: "admin",
    description: "Sends a webhook.test event once, and answers with what came of it.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, { engine, actor }) => testWebhook(engine, actor, id),
  }),
  webhookDeliveryResend: t.field({
    type: resultOf("WebhookDeliveryResendResult", Delivery, ["EntryNotFound"]),
    role: "admin",
    description: "Queues a delivery again, with the same id and body.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, { engine, actor }) => resendDelivery(engine, actor, id),
  }),
}));
