export * from "./delete-version.ts";
export * from "./protect-tag.ts";
export * from "./version-tags.ts";
