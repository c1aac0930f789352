export * from "./engine.ts";
export * from "./judging/index.ts";
