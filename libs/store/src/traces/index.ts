export * from "./spans.ts";
export * from "./traces.ts";
