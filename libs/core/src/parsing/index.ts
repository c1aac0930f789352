export * from "./as-id.ts";
export * from "./common.ts";
export * from "./folder-path.ts";
export * from "./parse-spec.ts";
export * from "./recorded-scores.ts";
export * from "./refs.ts";
export * from "./schema-walk.ts";
export * from "./template.ts";
