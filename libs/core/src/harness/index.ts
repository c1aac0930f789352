export * from "./build-observation.ts";
export * from "./check-harness.ts";
export * from "./model-messages.ts";
export * from "./observation.ts";
export * from "./tools.ts";
