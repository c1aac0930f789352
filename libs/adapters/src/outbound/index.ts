export * from "./create-outbound.ts";
export * from "./may-dial.ts";
export * from "./with-retries.ts";
