export * from "./cases.ts";
export * from "./observation-keys.ts";
export * from "./observations.ts";
export * from "./uploads.ts";
