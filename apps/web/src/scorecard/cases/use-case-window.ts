import { useMemo, useState } from "react";
import type { Scorecard } from "../live-scorecard.ts";
import { useLiveQuery } from "../use-live-query.ts";
import { type CaseRow, CaseRows } from "./case-rows.ts";
import { type CaseFilter, type CaseSort, isFiltered } from "./case-view.ts";
import { holdOrder, type RowWindow } from "./hold-order.ts";

/** The window moves in steps of this many rows, and reaches at least as far past each edge. */
const step = 25;

/** The rows around those in view. While `reading`, new results never move a loaded row. */
export function useCaseWindow(options: {
  scorecard: Scorecard;
  filter: CaseFilter;
  sort: CaseSort;
  top: number;
  inView: number;
  reading: boolean;
}) {
  const { scorecard, filter, sort, top, inView, reading } = options;
  const { id, progress, cursor } = scorecard;
  const { data, variables, error, current } = useLiveQuery(
    CaseRows,
    {
      id,
      filter,
      sort,
      skip: Math.max(0, Math.floor(top / step) - 1) * step,
      first: (3 + Math.ceil(Math.max(inView, 2 * step) / step)) * step,
      // A whole scorecard has a row for each trial: there is no need to count them.
      count: progress.settled < progress.total || isFiltered(filter),
    },
    cursor,
    500,
  );

  const fresh = useMemo(() => {
    if (!data?.scorecard) return null;
    const { results, resultCount = progress.total } = data.scorecard;
    return { skip: variables.skip, rows: results.nodes, count: resultCount };
  }, [data, variables, progress.total]);

  const list = JSON.stringify([variables.filter, variables.sort]);
  const [state, setState] = useState<{
    list: string;
    fresh: RowWindow<CaseRow> | null;
    shown: RowWindow<CaseRow> | null;
  }>({ list, fresh, shown: fresh });
  const release = () => setState({ list, fresh, shown: fresh });

  if (state.fresh !== fresh) {
    const hold = reading && state.list === list;
    setState({
      list,
      fresh,
      shown: hold && state.shown && fresh ? holdOrder(state.shown, fresh) : fresh,
    });
  } else if (!reading && state.shown !== fresh) release();

  return {
    window: state.shown,
    held: state.shown !== state.fresh,
    release,
    error,
    loading: !current,
  };
}
