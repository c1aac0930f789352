export * from "./first-scores.ts";
export * from "./label-changes.ts";
export * from "./label-progress.ts";
export * from "./label-samples.ts";
export * from "./output-keys.ts";
export * from "./read-labels.ts";
export * from "./version-runs.ts";
export * from "./write-labels.ts";
