import type { TadaDocumentNode } from "@scorecast/client";
import { useEffect, useEffectEvent, useState } from "react";
import { type AnyVariables, type CombinedError, useClient } from "urql";

interface Answer<R, V> {
  data: R | undefined;
  /** What `data` was asked with, which lags behind while a new read is under way. */
  variables: V;
  error: CombinedError | undefined;
}

/**
 * A query that is read again after `version` changes: one read at a time, at most every `everyMs`,
 * and less often when the server is slow to answer. The last answer stays until the next arrives.
 */
export function useLiveQuery<R, V extends AnyVariables>(
  query: TadaDocumentNode<R, V>,
  variables: NoInfer<V>,
  version: string,
  everyMs: number,
) {
  const client = useClient();
  const [answer, setAnswer] = useState<Answer<R, V>>({
    data: undefined,
    variables,
    error: undefined,
  });
  const key = JSON.stringify(variables);
  const present = useEffectEvent(() => ({ variables, version }));

  // biome-ignore lint/correctness/useExhaustiveDependencies: `key` stands for the variables
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let request: { unsubscribe(): void } | undefined;

    function read() {
      const asked = present();
      const began = performance.now();
      request = client.query(query, asked.variables).subscribe(({ data, error }) => {
        setAnswer((last) =>
          error ? { ...last, error } : { data, variables: asked.variables, error },
        );
        const check = () => {
          if (error?.networkError || present().version !== asked.version) read();
          else timer = setTimeout(check, 100);
        };
        timer = setTimeout(
          check,
          Math.max(error ? 2000 : everyMs, 3 * (performance.now() - began)),
        );
        queueMicrotask(() => request?.unsubscribe());
      });
    }

    read();
    return () => {
      clearTimeout(timer);
      request?.unsubscribe();
    };
  }, [client, query, key, everyMs]);

  return { ...answer, current: JSON.stringify(answer.variables) === key };
}
