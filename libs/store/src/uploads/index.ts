export * from "./case-spans.ts";
export * from "./cases.ts";
export * from "./draft-cases.ts";
export * from "./find-cases.ts";
export * from "./observations.ts";
export * from "./upload-readings.ts";
export * from "./uploads.ts";
