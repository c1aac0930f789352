export * from "./model.ts";
export type { Billed, BilledUsage, Completion } from "./protocol.ts";
export { plainUsage } from "./protocol.ts";
export * from "./protocols.ts";
