import { useMemo, useReducer } from "react";
import { type AnyVariables, type UseQueryArgs, useQuery } from "urql";

/**
 * A query that is read again by `reload`, or when `revision` changes. Never use the function that
 * urql's `useQuery` returns for this: it starts the request inside a state updater, which React
 * may replay, and the requests then abort each other without end and hold up navigation.
 */
export function useReloadableQuery<R, V extends AnyVariables>(
  args: UseQueryArgs<V, R>,
  revision = 0,
) {
  const [reloads, reload] = useReducer((count: number) => count + 1, 0);
  // urql repeats a query when its context is a new object.
  const context = useMemo(() => ({ reloads, revision }), [reloads, revision]);
  const [result] = useQuery<R, V>({ ...args, context });
  return [result, reload] as const;
}
