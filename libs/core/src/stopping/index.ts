export * from "./describe-stop.ts";
export * from "./run-order.ts";
export { type Sequence, StopRule } from "./stop-rule.ts";
export { caseValue } from "../statistics/paired-values.ts";
export { stopsEarly } from "../statistics/tally.ts";
