export * from "./case-groups.ts";
export * from "./compared-cases.ts";
export * from "./tag-protections.ts";
export * from "./trial-values.ts";
