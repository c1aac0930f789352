export * from "./pinned.ts";
export * from "./scorer-kind.ts";
