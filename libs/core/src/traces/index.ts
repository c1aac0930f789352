export * from "./otlp-spans.ts";
export * from "./passages.ts";
export * from "./render-trace.ts";
export * from "./span-tree.ts";

export * from "./trace-case.ts";
export * from "./trace-facets.ts";
export * from "./trace-to-observation.ts";
export * from "./transcript.ts";
export * from "./without-reasoning.ts";
