import { ClientError, type ConnectionState, createClient, graphql } from "@scorecast/client";
import { hasEnded } from "@scorecast/core";
import { useEffect, useState } from "react";
import { useClient, useSubscription } from "urql";
import { refresh } from "../lib/refresh.ts";
import { type Scorecard, ScorecardQuery, ScorecardUpdates } from "./live-scorecard.ts";

export const Deleted = graphql(
  `subscription ScorecardDeleted($id: ID!) { scorecardDeleted(id: $id) }`,
);

const renderEveryMs = 250;

/** Reads a scorecard, then follows it from that read's cursor. Null: there is no such scorecard. */
export function useLiveScorecard(id: string) {
  const client = useClient();
  const [scorecard, setScorecard] = useState<Scorecard | null>();
  const [connection, setConnection] = useState<ConnectionState>("connecting");
  const [error, setError] = useState<Error | null>(null);
  const [attempt, setAttempt] = useState(0);

  // biome-ignore lint/correctness/useExhaustiveDependencies: `attempt` starts it again
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    let timer: ReturnType<typeof setTimeout> | undefined;

    async function follow() {
      const { data, error } = await client.query(ScorecardQuery, { id });
      if (signal.aborted) return;
      if (!data || error) throw error;
      setScorecard(data.scorecard);
      if (!data.scorecard || hasEnded(data.scorecard)) return;

      let latest = data.scorecard;
      const updates = createClient({ url: location.origin }).watchScorecard(
        ScorecardUpdates,
        latest.id,
        {
          after: latest.cursor,
          signal,
          onConnection: (state) => signal.aborted || setConnection(state),
        },
      );
      for await (const update of updates) {
        latest = { ...latest, ...update.scorecard };
        timer ??= setTimeout(() => {
          timer = undefined;
          setScorecard(latest);
        }, renderEveryMs);
      }
      if (!signal.aborted) setScorecard(latest);
    }

    setError(null);
    follow().catch((fault: Error) => {
      // The next answer tells whether the session has ended, moved, or only has another role.
      if (fault instanceof ClientError && fault.kind === "Unauthenticated") refresh();
      setError(fault);
    });
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [client, id, attempt]);

  const ended = scorecard && hasEnded(scorecard);
  const [{ data: deleted }] = useSubscription({
    query: Deleted,
    variables: { id: scorecard?.id ?? "" },
    pause: !ended,
  });

  return {
    scorecard: deleted ? null : scorecard,
    connection,
    error,
    reload: () => setAttempt(attempt + 1),
  };
}
