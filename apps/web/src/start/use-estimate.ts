import {
  ClientError,
  graphql,
  type Issue,
  ProblemFields,
  type ResultOf,
  type RunInput,
  unwrap,
} from "@scorecast/client";
import { useEffect, useState } from "react";
import { useClient } from "urql";
import { errorMessage } from "../lib/error-message.ts";
import { useDebounced } from "../lib/use-debounced.ts";

const Estimate = graphql(
  `mutation Estimate($run: ScorecardStartInput!) {
    evalEstimate(runs: [$run]) {
      __typename
      ... on EvalEstimate {
        warnings
        runs {
          name cases trials harnessRuns judgeCalls inputTokens outputTokens judgeCostUsd
          harnessInputTokens harnessOutputTokens harnessCostUsd userCalls userCostUsd costUsd
        }
      }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);
type Estimated = Extract<ResultOf<typeof Estimate>["evalEstimate"], { __typename: "EvalEstimate" }>;

/** The dry run of `run`, once typing pauses. The last answer stays until the next arrives. */
export function useEstimate(run: RunInput | undefined) {
  const client = useClient();
  const wanted = JSON.stringify(run ?? null);
  const asked = useDebounced(wanted);
  const [answer, setAnswer] = useState<{
    asked?: string;
    estimate?: Estimated;
    issues?: readonly Issue[];
  }>({});

  useEffect(() => {
    const input: RunInput | null = JSON.parse(asked);
    if (!input) return setAnswer({});
    return client.mutation(Estimate, { run: input }).subscribe(({ data, error }) => {
      try {
        if (!data || error) throw error;
        setAnswer({ asked, estimate: unwrap(data.evalEstimate, "EvalEstimate") });
      } catch (fault) {
        const issues =
          fault instanceof ClientError
            ? fault.issues
            : [{ path: "", message: errorMessage(fault as Error) }];
        setAnswer({ asked, issues });
      }
    }).unsubscribe;
  }, [client, asked]);

  return { ...answer, current: answer.asked === wanted };
}
