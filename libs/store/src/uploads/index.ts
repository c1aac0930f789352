export * from "./cases.ts";
export * from "./observations.ts";
export * from "./uploads.ts";
