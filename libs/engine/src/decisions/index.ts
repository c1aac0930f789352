export type { TagProtection } from "@scorecast/store";
export * from "./calibration.ts";
export * from "./grading-of.ts";
export * from "./judge-calibrations.ts";
export * from "./leaderboard.ts";
export * from "./slices.ts";
