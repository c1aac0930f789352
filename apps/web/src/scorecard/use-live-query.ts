import type { TadaDocumentNode } from "@scorecast/client";
import { useEffect, useMemo, useRef } from "react";
import { type AnyVariables, createRequest, useQuery } from "urql";
import { refreshQuery } from "../lib/refresh.ts";
import { useNow } from "../lib/use-now.ts";

/** A query that is read again after `version` changes, at most every `everyMs`. */
export function useLiveQuery<R, V extends AnyVariables>(
  query: TadaDocumentNode<R, V>,
  variables: NoInfer<V>,
  version: string,
  everyMs: number,
) {
  const context = useMemo(() => ({ everyMs }), [everyMs]);
  const [{ data, error, fetching, operation }] = useQuery<R, V>({ query, variables, context });
  const seen = useRef(version);
  useEffect(() => {
    if (seen.current !== version) refreshQuery(createRequest(query, variables).key);
    seen.current = version;
  });
  // The last answer stays while the next is read, and `variables` are those that it was asked with.
  return { data, error, current: !fetching, variables: operation?.variables ?? variables };
}

const pollMs = 2000;

/** For a small query about what no subscription announces. A hidden tab rests. */
export function usePolledQuery<R, V extends AnyVariables>(
  query: TadaDocumentNode<R, V>,
  variables: NoInfer<V>,
) {
  const now = useNow(pollMs);
  return useLiveQuery(query, variables, document.hidden ? "" : String(now), 100);
}
