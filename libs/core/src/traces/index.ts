export * from "./otlp-spans.ts";
export * from "./span.ts";
export * from "./trace-to-observation.ts";
