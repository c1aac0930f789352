export * from "./first-scores.ts";
export * from "./label-changes.ts";
export * from "./label-progress.ts";
export * from "./output-keys.ts";
export * from "./read-labels.ts";
export * from "./write-labels.ts";
