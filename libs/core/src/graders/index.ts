export * from "./grader-kinds.ts";
export * from "./grader-spec.ts";
export * from "./negate.ts";
export * from "./workbench.ts";
