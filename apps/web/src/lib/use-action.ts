import { ClientError, type TadaDocumentNode } from "@scorecast/client";
import { useState } from "react";
import { type AnyVariables, useClient } from "urql";
import { errorMessage } from "./error-message.ts";
import { refresh } from "./refresh.ts";

export type Mutate = <R, V extends AnyVariables>(
  document: TadaDocumentNode<R, V>,
  variables: NoInfer<V>,
) => Promise<R>;

/** Runs what a button does, keeps how that went, and then reads the page again. */
export function useAction() {
  const client = useClient();
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<ClientError | null>(null);

  const mutate: Mutate = async (document, variables) => {
    const result = await client.mutation(document, variables);
    if (result.error || !result.data) throw result.error ?? new Error("The server gave no answer.");
    return result.data;
  };

  async function run(work: (mutate: Mutate) => Promise<unknown>): Promise<void> {
    setBusy(true);
    setError(null);
    try {
      await work(mutate);
    } catch (fault) {
      const known = fault instanceof ClientError;
      setError(known ? fault : new ClientError("RequestFailed", errorMessage(fault as Error)));
    } finally {
      setBusy(false);
      // After a refusal too, which may be due to what somebody else changed.
      refresh();
    }
  }

  return { run, busy, error, reset: () => setError(null) };
}
