export * from "./monitor-buckets.ts";
export * from "./monitor-events.ts";
export * from "./monitor-queue.ts";
export * from "./monitors.ts";
export * from "./scored-traces.ts";
export * from "./unsifted-traces.ts";
