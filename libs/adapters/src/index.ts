export * from "./harnesses/index.ts";
export * from "./models/index.ts";
export * from "./outbound/index.ts";
export * from "./sandbox/index.ts";
