export * from "./back-off.ts";
export * from "./create-outbound.ts";
export * from "./may-dial.ts";
export * from "./refusal-of.ts";
