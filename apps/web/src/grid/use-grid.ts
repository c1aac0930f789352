import { graphql, type ResultOf } from "@scorecast/client";
import { hasEnded } from "@scorecast/core";
import { useEffect, useState } from "react";
import { useSubscription } from "urql";
import { refresh } from "../lib/refresh.ts";
import { MetricFields } from "../scorecard/live-scorecard.ts";
import { useLiveQuery } from "../scorecard/use-live-query.ts";
import { Deleted } from "../scorecard/use-live-scorecard.ts";
import type { GridAsked } from "./grid-view.ts";

const Columns = graphql(
  `query GridColumns($ids: [ID!]!, $baselineId: ID) {
    scorecardGrid(ids: $ids, baselineId: $baselineId) {
      baselineId missingIds metrics rowCount
      columns {
        scorecard {
          id name status statusReason createdAt warnings
          progress { total settled } stoppedEarly { cases }
          verdicts { pass fail undecided passRate interval { low high } }
          metrics { ...MetricFields }
          usage { harnessCostUsd reusedOutputs }
          plan { trials dataset { name version } harness { name version } model { name } }
          variant { harness model version }
        }
      }
    }
  }`,
  [MetricFields],
);
export type Grid = NonNullable<ResultOf<typeof Columns>["scorecardGrid"]>;
export type Run = Grid["columns"][number]["scorecard"];

// By themselves, as they take every result, and the first rows need not wait for that.
const Comparisons = graphql(`
  query GridComparisons($ids: [ID!]!, $baselineId: ID, $metric: String) {
    scorecardGrid(ids: $ids, baselineId: $baselineId, metric: $metric) {
      DIFFERENT: rowCount(filter: DIFFERENT)
      REGRESSED: rowCount(filter: REGRESSED)
      IMPROVED: rowCount(filter: IMPROVED)
      columns {
        scorecard { id status }
        comparison {
          warnings
          difference {
            unit paired delta interval { low high } improved regressed pValue conclusion summary
          }
        }
      }
    }
  }
`);
export type Compared = NonNullable<ResultOf<typeof Comparisons>["scorecardGrid"]>;

const Changes = graphql(`subscription GridChanges { scorecardsChanged { id cursor status } }`);

const gatherChanges = (last: Record<string, string> = {}, next: ResultOf<typeof Changes>) => ({
  ...last,
  ...Object.fromEntries(next.scorecardsChanged.map((run) => [run.id, run.cursor + run.status])),
});

/** A grid's columns. `version` changes whenever one of their runs does. */
export function useGrid({ ids, baselineId }: GridAsked) {
  const [{ data: changed }] = useSubscription({ query: Changes }, gatherChanges);
  // The runs that are under way. Updates come by whole ids, while an address may hold names.
  const [followed, setFollowed] = useState<string[]>([]);
  // The first update is a change too: a run may have ended just before the subscription began.
  const version = changed && followed.length > 0 ? `:${followed.map((id) => changed[id])}` : "";
  const { data, error } = useLiveQuery(Columns, { ids, baselineId }, version, 500);
  const grid = data?.scorecardGrid;
  const shown =
    grid?.columns.flatMap(({ scorecard }) => (hasEnded(scorecard) ? [] : scorecard.id)) ?? followed;
  if (shown.join() !== followed.join()) setFollowed(shown);
  return { grid, error, version };
}

/** Undefined while it is that of other columns, another baseline or another metric. */
export function useComparisons(asked: GridAsked, version: string) {
  const { data, error, variables } = useLiveQuery(Comparisons, asked, version, 1000);
  const fits = JSON.stringify(variables) === JSON.stringify(asked);
  const read = data?.scorecardGrid;
  return { compared: fits && read?.columns.length === asked.ids.length ? read : undefined, error };
}

/** Reads the page again once the run is deleted. */
export function useDeletion(id: string): void {
  const [{ data }] = useSubscription({ query: Deleted, variables: { id } });
  useEffect(() => void (data && refresh()), [data]);
}

export function titleOf({ name, plan, variant }: Run): string {
  if (!plan.harness) return name;
  const version = plan.harness.version ?? variant?.version;
  return version ? `${plan.harness.name}@${version}` : `${plan.harness.name} (draft)`;
}
