export * from "./create-model-transport.ts";
export { modelIdentity } from "./endpoint.ts";
export { modelPrice } from "./prices.ts";
export { protocols } from "./protocols.ts";
export * from "./redact.ts";
