export type { LabelChange, LabelProgress, LabelRow, PastLabelRow } from "@scorecast/store";
export { isOwnLabel } from "./authors.ts";
export type { MadeChange } from "./change-labels.ts";
export * from "./import-labels.ts";
export { type LabelChoices, labelChoices } from "./label-metrics.ts";
export * from "./read-labels.ts";
export * from "./set-labels.ts";
export * from "./undo-labels.ts";
export * from "./withdraw-labels.ts";
