export * from "./grader-kinds.ts";
export * from "./grader-spec.ts";
export { negate } from "./measure.ts";
export * from "./workbench.ts";
