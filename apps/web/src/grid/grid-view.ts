import { setUrlState, type UrlChanges } from "../lib/use-url-state.ts";

const filters = ["DIFFERENT", "REGRESSED", "IMPROVED"] as const;
export type GridFilter = (typeof filters)[number];

/** What the address says of a grid. An address can be edited by hand, so nonsense is passed over. */
export function readView(params: URLSearchParams) {
  const ids = [...new Set(params.get("ids")?.split(",").filter(Boolean))];
  const row = Number.parseInt(params.get("row") ?? "", 10);
  return {
    asked: { ids, baselineId: params.get("baseline"), metric: params.get("metric") },
    filter: filters.find((known) => known === params.get("show")?.toUpperCase()) ?? null,
    row: row >= 1 && row < 2 ** 30 ? row - 1 : null,
    editing: params.get("edit"),
  };
}
export type GridAsked = ReturnType<typeof readView>["asked"];

/** Back brings the earlier columns again. Rows follow from the columns, so the open one closes. */
export function showColumns(ids: readonly string[], more: UrlChanges = {}): void {
  setUrlState({ ids: ids.join(), row: null, ...more }, { push: true });
}

/** Columns go by letters, as in a spreadsheet. */
export const letterOf = (place: number) => String.fromCharCode(65 + place);
