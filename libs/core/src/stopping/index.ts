export * from "./describe-stop.ts";
export * from "./run-order.ts";
export { type Sequence, StopRule } from "./stop-rule.ts";
