export * from "./entry-refs.ts";
export * from "./pin-scorer.ts";
export * from "./pinned.ts";
export * from "./scorer.ts";
export * from "./scorer-kind.ts";
