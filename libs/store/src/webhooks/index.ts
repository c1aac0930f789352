export * from "./deliveries.ts";
export * from "./outbox.ts";
export * from "./webhooks.ts";
