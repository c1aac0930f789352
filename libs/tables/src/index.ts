export * from "./eval-file/invalid-eval-file.ts";
export * from "./eval-file/read-eval-file.ts";
export * from "./export/export-results.ts";
export * from "./export/write-rows.ts";
export * from "./promptfoo/read-config.ts";
export * from "./read-label-table.ts";
export * from "./read-table.ts";
export type * from "./table.ts";
export * from "./whole-files.ts";
