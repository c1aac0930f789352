export * from "./carried-warnings.ts";
export { findings } from "./findings.ts";
export * from "./forecasts.ts";
export * from "./plan-warnings.ts";
export { fieldUses } from "./templates.ts";
export { trialNotes } from "./trial-notes.ts";
