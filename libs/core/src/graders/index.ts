export * from "./create-grader.ts";
export type { GraderInput, GraderKind } from "./grader-kind.ts";
export * from "./grader-kinds.ts";
export * from "./grader-spec.ts";
export * from "./workbench.ts";
