export * from "./grader-spec.ts";
