export type { TraceRow, TraceScoring } from "@scorecast/store";
export * from "./import-traces.ts";
export { listTraces, unindexedTraces } from "./list-traces.ts";
export * from "./receive-spans.ts";
export * from "./stored-traces.ts";
export { tracePreviewLength } from "./trace-summaries.ts";
