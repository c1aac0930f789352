import type { VariablesOf } from "@scorecast/client";
import { setUrlState, type UrlChanges } from "../../lib/use-url-state.ts";
import type { CaseRows } from "./case-rows.ts";

export type CaseFilter = NonNullable<VariablesOf<typeof CaseRows>["filter"]>;
export type CaseSort = NonNullable<VariablesOf<typeof CaseRows>["sort"]>;

// In the address, a filter's conditions go by their names in the API.
export const scoreConditions = [
  "metric",
  "status",
  "code",
  "pass",
  "label",
  "atLeast",
  "below",
] as const;
const conditions = [...scoreConditions, "verdict", "tag", "metadataField", "metadataValue", "text"];

export const without = (names: readonly string[]): UrlChanges =>
  Object.fromEntries(names.map((name) => [name, null]));

/** An address can be edited by hand, so a value that means nothing is passed over. */
export function readFilter(params: URLSearchParams): CaseFilter {
  const text = (name: string) => params.get(name) ?? undefined;
  const oneOf = <const T extends string>(name: string, values: readonly T[]): T | undefined =>
    values.find((value) => value === text(name)?.toUpperCase());
  const number = (name: string) => {
    const value = Number.parseFloat(text(name) ?? "");
    return Number.isFinite(value) ? value : undefined;
  };
  const pass = oneOf("pass", ["TRUE", "FALSE"]);
  return {
    verdict: oneOf("verdict", ["PASS", "FAIL", "UNDECIDED"]),
    metric: text("metric"),
    status: oneOf("status", ["MEASURED", "SKIPPED", "ERROR"]),
    code: text("code"),
    pass: pass && pass === "TRUE",
    label: text("label"),
    atLeast: number("atLeast"),
    below: number("below"),
    tag: text("tag"),
    metadataField: text("metadataField"),
    metadataValue: text("metadataValue"),
    text: text("text"),
  };
}

export const isFiltered = (filter: CaseFilter) =>
  Object.values(filter).some((value) => value != null);

/** `sort` is `verdict` or `metric:<name>`, else dataset order; `order` may be `desc`. */
export function readSort(params: URLSearchParams): CaseSort {
  const sort = params.get("sort");
  const descending = params.get("order") === "desc";
  if (sort?.startsWith("metric:"))
    return { by: "METRIC", metric: sort.slice("metric:".length), descending };
  return { by: sort === "verdict" ? "VERDICT" : "DATASET", descending };
}

export function filterChanges(filter: CaseFilter): UrlChanges {
  return Object.fromEntries(
    Object.entries(filter).map(([name, value]) => [name, value?.toString()]),
  );
}

/** Shows exactly the cases that a figure counts, in place of any other filter. */
export function showCases(filter: CaseFilter, more: UrlChanges = {}): void {
  setUrlState(
    { ...without([...conditions, "tab", "case", "trial"]), ...filterChanges(filter), ...more },
    { push: true },
  );
  document.querySelector("[role=tablist]")?.scrollIntoView({ block: "nearest" });
}
