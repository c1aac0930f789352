export * from "./grid.ts";
export * from "./grid-rows.ts";
export * from "./vary-scorecard.ts";
