export type { TagProtection } from "@scorecast/store";
export * from "./calibration.ts";
export * from "./corrected-comparison.ts";
export { type Correction, correctionOf, correctionsOf } from "./correction.ts";
export * from "./grading-of.ts";
export * from "./judge-calibrations.ts";
export * from "./leaderboard.ts";
export * from "./slices.ts";
