export * from "./build-observation.ts";
export * from "./check-harness.ts";
export * from "./egress.ts";
export * from "./model-messages.ts";
export * from "./observation.ts";
export * from "./sentinel.ts";
export * from "./tools.ts";
