export * from "./entry-refs.ts";
export * from "./pin-scorer.ts";
export * from "./scorer.ts";
