export * from "./case-verdict.ts";
export * from "./metric-plan.ts";
export * from "./score.ts";
export * from "./shorten-middle.ts";
