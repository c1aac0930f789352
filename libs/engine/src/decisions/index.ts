export type { LabelRow, TagProtection } from "@scorecast/store";
export * from "./calibration.ts";
export * from "./comparison.ts";
export * from "./judge-calibrations.ts";
export { type LabelChoices, labelChoices } from "./label-metrics.ts";
export * from "./labels.ts";
export * from "./leaderboard.ts";
export * from "./protect-tag.ts";
export * from "./slices.ts";
