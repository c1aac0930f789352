import { ClientError, type TadaDocumentNode } from "@scorecast/client";
import { useState } from "react";
import { type AnyVariables, useClient } from "urql";
import { errorMessage } from "./error-message.ts";

export type Mutate = <R, V extends AnyVariables>(
  document: TadaDocumentNode<R, V>,
  variables: NoInfer<V>,
) => Promise<R>;

/** Runs what a button does, and keeps whether it is under way and how it failed. */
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
    }
  }

  return { run, busy, error, reset: () => setError(null) };
}
