export * from "./alerts.ts";
export * from "./groups.ts";
export * from "./monitor-plan.ts";
export * from "./monitor-state.ts";
export * from "./ranges.ts";
export * from "./sums.ts";
