export * from "./export-workspace.ts";
export * from "./import-workspace.ts";
export type { Spool } from "./spool.ts";
