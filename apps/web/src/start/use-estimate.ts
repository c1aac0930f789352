import { type Issue, type ResultOf, type RunInput, unwrap } from "@scorecast/client";
import { Estimate } from "@scorecast/client/operations/scorecards";
import { useEffect, useState } from "react";
import { useClient } from "urql";
import { refusalOf } from "../lib/error-message.ts";
import { useDebounced } from "../lib/use-debounced.ts";

type Estimated = Extract<ResultOf<typeof Estimate>["evalEstimate"], { __typename: "EvalEstimate" }>;

/** The dry run of `run`, once typing pauses. The last answer stays until the next arrives. */
export function useEstimate(run: RunInput | undefined) {
  const client = useClient();
  const wanted = JSON.stringify(run ?? null);
  const asked = useDebounced(wanted);
  const [attempt, setAttempt] = useState(0);
  const [answer, setAnswer] = useState<{
    asked?: string;
    estimate?: Estimated;
    issues?: readonly Issue[];
  }>({});

  useEffect(() => {
    const input: RunInput | null = JSON.parse(asked);
    if (!input) return setAnswer({});
    const again = () => setAttempt(attempt + 1);
    let timer: ReturnType<typeof setTimeout>;
    const { unsubscribe } = client
      .mutation(Estimate, { runs: [input] })
      .subscribe(({ data, error }) => {
        try {
          if (!data || error) throw error;
          setAnswer({ asked, estimate: unwrap(data.evalEstimate, "EvalEstimate") });
        } catch (fault) {
          const { kind, issues } = refusalOf(fault as Error);
          setAnswer({ asked, issues });
          if (kind === "Unreachable") timer = setTimeout(again, 2000);
        }
      });
    // What was missing may have been added in another tab.

    window.addEventListener("focus", again);
    return () => {
      unsubscribe();
      clearTimeout(timer);
      window.removeEventListener("focus", again);
    };
  }, [client, asked, attempt]);

  return { ...answer, current: answer.asked === wanted };
}
