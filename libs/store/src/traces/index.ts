export * from "./spans.ts";
export * from "./traces.ts";
export * from "./find-traces.ts";
export type { TraceFilter } from "./trace-filter.ts";
