export * from "./access/index.ts";
export * from "./engine.ts";
export * from "./judging/index.ts";
export * from "./paginate.ts";
