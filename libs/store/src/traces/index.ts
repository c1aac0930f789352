export * from "./find-traces.ts";
export * from "./spans.ts";
export type { TraceFilter } from "./trace-filter.ts";
export * from "./traces.ts";
