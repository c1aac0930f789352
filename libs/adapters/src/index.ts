export * from "./models/index.ts";
export * from "./outbound/index.ts";
