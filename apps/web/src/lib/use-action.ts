import type { ClientError, TadaDocumentNode } from "@scorecast/client";
import { useState } from "react";
import { type AnyVariables, useClient } from "urql";
import { refusalOf } from "./error-message.ts";
import { refresh } from "./refresh.ts";

export type Mutate = <R, V extends AnyVariables>(
  document: TadaDocumentNode<R, V>,
  variables: NoInfer<V>,
) => Promise<R>;

/**
 * Runs what a button does, keeps how that went, and then reads the page again. A failure is shown
 * only while `input`, which is compared as JSON, stays as it was sent.
 */
export function useAction(input?: unknown) {
  const client = useClient();
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<{ of: string; error: ClientError } | null>(null);
  const of = JSON.stringify(input ?? null);

  const mutate: Mutate = async (document, variables) => {
    const result = await client.mutation(document, variables);
    if (result.error || !result.data) throw result.error ?? new Error("The server gave no answer.");
    return result.data;
  };

  async function run(work: (mutate: Mutate) => Promise<unknown>): Promise<void> {
    setBusy(true);
    setFailure(null);
    try {
      await work(mutate);
    } catch (fault) {
      setFailure({ of, error: refusalOf(fault as Error) });
    } finally {
      setBusy(false);
      // After a refusal too, which may be due to what somebody else changed.
      refresh();
    }
  }

  const error = failure?.of === of ? failure.error : null;
  return { run, busy, error, reset: () => setFailure(null) };
}
