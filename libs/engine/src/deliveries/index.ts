export * from "./delivery-log.ts";
export * from "./start-deliveries.ts";
