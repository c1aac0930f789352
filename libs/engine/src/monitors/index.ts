export { monitorEventKinds } from "@scorecast/store";
export * from "./control.ts";
export * from "./figures.ts";
export * from "./monitor-updates.ts";
export * from "./queries.ts";
export * from "./start-scoring.ts";
export * from "./start-tending.ts";
export { isSampled } from "./tend-monitor.ts";
