export * from "./copy-in.ts";
export * from "./copy-out.ts";
export * from "./table-columns.ts";
export * from "./tables.ts";
