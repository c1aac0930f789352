export * from "./create-embedder.ts";
export * from "./create-model-transport.ts";
export { modelIdentity } from "./endpoint.ts";
export * from "./preload-model-calls.ts";
export { modelPrice } from "./prices.ts";
export * from "./redact.ts";
