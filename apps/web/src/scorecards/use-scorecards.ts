import { graphql, type ResultOf, type VariablesOf } from "@scorecast/client";
import { hasEnded } from "@scorecast/core";
import { useEffect } from "react";
import { useQuery, useSubscription } from "urql";
import { connection } from "../lib/create-client.ts";
import { refresh } from "../lib/refresh.ts";
import { TrendFields } from "./trend-runs.ts";

const Listed = graphql(
  `fragment Listed on Scorecard @_unmask {
    ...TrendFields
    statusReason
    progress { total settled }
    verdicts { undecided }
    gate { passed }
    plan { harness { name } model { name } }
  }`,
  [TrendFields],
);
export type Listed = ResultOf<typeof Listed>;

const Scorecards = graphql(
  `query Scorecards($search: String, $name: String, $status: [ScorecardStatus!], $after: String) {
    scorecards(search: $search, name: $name, status: $status, first: 50, after: $after) {
      nodes { ...Listed }
      pageInfo { hasNextPage endCursor }
    }
  }`,
  [Listed],
);

const Changes = graphql(`subscription ScorecardsChanged { scorecardsChanged { ...Listed } }`, [
  Listed,
]);

const gatherChanges = (last: Record<string, Listed> = {}, next: ResultOf<typeof Changes>) => ({
  ...last,
  ...Object.fromEntries(next.scorecardsChanged.map((one) => [one.id, one])),
});

/** A page of scorecards that follows their progress, and takes in those that start. */
export function useScorecards(variables: VariablesOf<typeof Scorecards>) {
  const [{ data, error }] = useQuery({ query: Scorecards, variables });
  const [{ data: changed }] = useSubscription({ query: Changes }, gatherChanges);
  // A start or a change of status may change which scorecards belong on the page.
  const statuses = Object.values(changed ?? {})
    .map(({ status }) => status)
    .join();
  useEffect(() => void (statuses && refresh()), [statuses]);

  return {
    scorecards: data?.scorecards.nodes.map((read) =>
      hasEnded(read) ? read : (changed?.[read.id] ?? read),
    ),
    pageInfo: data?.scorecards.pageInfo,
    lost: connection.useValue() === "lost",
    error,
  };
}
