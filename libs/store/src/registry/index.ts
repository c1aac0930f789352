export * from "./version-tags.ts";
export * from "./versions.ts";
