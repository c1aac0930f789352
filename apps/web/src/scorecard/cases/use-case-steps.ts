import { graphql } from "@scorecast/client";
import { useEffect, useEffectEvent, useState } from "react";
import { useQuery } from "urql";
import { openItem } from "../../lib/drawer-state.ts";
import { paramsNow } from "../../lib/use-url-state.ts";
import type { CaseRow } from "./case-rows.ts";
import type { CaseFilter, CaseSort } from "./case-view.ts";
import type { RowWindow } from "./hold-order.ts";
import type { RowScroll } from "./use-row-scroll.ts";

const Place = graphql(`
  query CasePlace(
    $id: ID!, $caseId: String!, $trial: Int, $filter: CaseResultFilter, $sort: CaseResultSort
  ) {
    scorecard(id: $id) { resultPlace(caseId: $caseId, trial: $trial, filter: $filter, sort: $sort) }
  }
`);

export const openCase = ({ caseId, trial }: CaseRow) =>
  openItem({ case: caseId, trial: trial || null });

export function readOpenCase(params: URLSearchParams) {
  return { caseId: params.get("case"), trial: Number.parseInt(params.get("trial") ?? "", 10) || 0 };
}

/** Steps from the open case. If its row is not loaded, as after a link, the list goes there first. */
export function useCaseSteps(list: {
  id: string;
  filter: CaseFilter;
  sort: CaseSort;
  open: ReturnType<typeof readOpenCase>;
  window: RowWindow<CaseRow> | null;
  scroll: RowScroll;
  /** Puts held rows in the order that the server counts by. */
  release: () => void;
}) {
  const { id, filter, sort, open, window, scroll } = list;
  const rows = window?.rows ?? [];
  const indexOf = (wanted: typeof open) =>
    rows.findIndex(({ caseId, trial }) => caseId === wanted.caseId && trial === wanted.trial);
  const openRow = rows[indexOf(open)];

  // The steps to take once the open case's row is there. With 0 it is only brought into view.
  const [owed, setOwed] = useState(open.caseId === null ? null : 0);
  const seeking = owed !== null && window !== null && !openRow && open.caseId !== null;
  const [{ data, fetching }] = useQuery({
    query: Place,
    variables: { id, caseId: open.caseId ?? "", trial: open.trial, filter, sort },
    pause: !seeking,
  });
  const place = seeking && !fetching ? data?.scorecard?.resultPlace : undefined;

  function show(index: number) {
    const row = rows[index];
    if (!window || !row) return;
    openCase(row);
    scroll.reveal(window.skip + index);
  }
  const showTop = () => show(scroll.top - (window?.skip ?? 0));

  const arrive = useEffectEvent(() => {
    if (owed === null) return;
    if (typeof place === "number") {
      list.release();
      return scroll.reveal(place);
    }
    // Opening it again would undo a key that was pressed since this render.
    if (openRow && window && owed === 0) scroll.reveal(window.skip + indexOf(open));
    else if (openRow) show(indexOf(open) + owed);
    // The open case is not in this list.
    else if (place === null && owed !== 0) showTop();
    if (openRow || place === null || open.caseId === null) setOwed(null);
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: each of these brings it nearer
  useEffect(() => arrive(), [owed, place, openRow, open.caseId]);

  function step(by: 1 | -1) {
    const from = readOpenCase(paramsNow());
    if (from.caseId === null) showTop();
    else if (indexOf(from) >= 0) show(indexOf(from) + by);
    else setOwed((steps) => (steps ?? 0) + by);
  }
  return { openRow, step };
}
