export {
  type DeliveryRow,
  deliveryStatuses,
  type WebhookRow,
  webhookFormats,
} from "@scorecast/store";
export { emitEvent, eventTypes } from "./emit-event.ts";
export {
  createWebhook,
  deleteWebhook,
  getWebhook,
  listWebhooks,
  type NewWebhook,
} from "./webhooks.ts";
