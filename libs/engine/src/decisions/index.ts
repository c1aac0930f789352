export type { LabelProgress, LabelRow, TagProtection } from "@scorecast/store";
export * from "./calibration.ts";
export * from "./grading-of.ts";
export * from "./import-labels.ts";
export * from "./judge-calibrations.ts";
export { type LabelChoices, labelChoices } from "./label-metrics.ts";
export * from "./labels.ts";
export * from "./leaderboard.ts";
export * from "./slices.ts";
