import { graphql, type ResultOf, type VariablesOf } from "@scorecast/client";
import { useEffect, useState } from "react";
import { useClient } from "urql";
import { connection } from "../lib/create-clients.ts";
import { useReloadableQuery } from "../lib/use-reloadable-query.ts";
import { hasEnded } from "../scorecard/live-scorecard.ts";

const Listed = graphql(`
  fragment Listed on Scorecard @_unmask {
    id name status statusReason origin createdAt
    progress { total settled }
    verdicts { undecided passRate interval { low high } }
    gate { passed }
    plan { dataset { name version } harness { name } model { name } }
  }
`);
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

/** A page of scorecards that follows their progress, and takes in those that start. */
export function useScorecards(variables: VariablesOf<typeof Scorecards>) {
  const client = useClient();
  const state = connection.useValue();
  const [{ data, error, fetching, stale }, reload] = useReloadableQuery({
    query: Scorecards,
    variables,
  });
  const [changed, setChanged] = useState<Record<string, Listed>>({});
  const [outdated, setOutdated] = useState(false);

  // It waits for a read that is under way, which may have been answered before the change.
  useEffect(() => {
    if (!outdated || fetching || stale) return;
    setOutdated(false);
    reload();
  }, [outdated, fetching, stale, reload]);

  useEffect(() => {
    const statuses = new Map<string, string>();
    const { unsubscribe } = client.subscription(Changes, {}).subscribe(({ data }) => {
      const scorecards = data?.scorecardsChanged ?? [];
      // A start or a change of status may change which scorecards belong on the page.
      if (scorecards.some(({ id, status }) => statuses.get(id) !== status)) setOutdated(true);
      for (const { id, status } of scorecards) statuses.set(id, status);
      setChanged((last) => ({
        ...last,
        ...Object.fromEntries(scorecards.map((one) => [one.id, one])),
      }));
    });
    return unsubscribe;
  }, [client]);

  // The feed does not repeat what ended while there was no connection.
  useEffect(() => {
    if (state === "live") setOutdated(true);
  }, [state]);

  return {
    scorecards: data?.scorecards.nodes.map((read) =>
      hasEnded(read) ? read : (changed[read.id] ?? read),
    ),
    pageInfo: data?.scorecards.pageInfo,
    lost: state === "lost",
    error,
    reload,
  };
}
