export * from "./carried-warnings.ts";
export { findings, trialNotes } from "./findings.ts";
export * from "./forecasts.ts";
export * from "./plan-warnings.ts";
export { fieldUses } from "./templates.ts";
