export * from "./build-observation.ts";
export * from "./check-harness.ts";
export * from "./egress.ts";
export * from "./folder-path.ts";
export * from "./observation.ts";
export * from "./parse-json-text.ts";
export * from "./render-trace.ts";
export * from "./template.ts";
