export * from "./carried-warnings.ts";
export { findings } from "./findings.ts";
