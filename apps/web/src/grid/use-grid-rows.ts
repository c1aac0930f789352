import { graphql, type ResultOf } from "@scorecast/client";
import { useLiveQuery } from "../scorecard/use-live-query.ts";
import type { GridAsked, GridFilter } from "./grid-view.ts";

const Rows = graphql(`
  query GridRows(
    $ids: [ID!]!, $baselineId: ID, $metric: String, $filter: GridFilter, $first: Int!, $skip: Int!,
    $scored: Boolean!
  ) {
    scorecardGrid(ids: $ids, baselineId: $baselineId, metric: $metric) {
      missingIds
      rowCount(filter: $filter)
      rows(filter: $filter, first: $first, skip: $skip) {
        index
        case { caseId taskPreview }
        cells {
          included trials value change
          result { verdict outputPreview reused scores @include(if: $scored) { metric status code value pass label } }
        }
      }
    }
  }
`);
export type GridRow = NonNullable<ResultOf<typeof Rows>["scorecardGrid"]>["rows"][number];
export type GridCell = GridRow["cells"][number];

/** The window moves in steps of this many rows, and reaches past each edge. */
const step = 4;

/** The rows around those in view. */
export function useGridRows(
  list: GridAsked & { filter: GridFilter | null },
  { top, inView }: { top: number; inView: number },
  version: string,
) {
  const skip = Math.max(0, Math.floor(top / step) - 1) * step;
  // Rounded, so that a small change of height asks for nothing new.
  const first = Math.ceil((inView + 2 * step + 1) / 12) * 12;
  const { data, error, variables } = useLiveQuery(
    Rows,
    { ...list, first, skip, scored: list.metric !== null },
    version,
    500,
  );
  const read = data?.scorecardGrid;
  const { first: _first, skip: from, scored: _scored, ...readFor } = variables;
  const fits = JSON.stringify(readFor) === JSON.stringify(list);
  // With a run gone, its neighbours' cells would stand under the wrong heads.
  const window = read?.missingIds.length === 0 && {
    skip: from,
    count: read.rowCount,
    rows: read.rows,
  };
  return { window: (fits && window) || undefined, error };
}
export type RowWindow = NonNullable<ReturnType<typeof useGridRows>["window"]>;
