import { type Exchange, mapExchange, type OperationResult } from "urql";

interface Shown {
  /** A change during a read may not be in its answer, so `outdated` waits until it is `idle`. */
  state: "idle" | "busy" | "outdated";
  askedAt: number;
  last?: OperationResult["data"];
  timer?: ReturnType<typeof setTimeout>;
  read(): void;
}

const shown = new Map<number, Shown>();

export function refreshQuery(key: number): void {
  const query = shown.get(key);
  if (query?.state === "idle") query.read();
  else if (query) query.state = "outdated";
}

/**
 * Reads every query on the page again. Never use the function that `useQuery` returns for this: it
 * starts the request inside a state updater, which React may replay, and the requests then abort
 * each other without end.
 */
export const refresh = () => [...shown.keys()].forEach(refreshQuery);

/**
 * Tracks the queries on the page, and keeps a query's data when reading it again fails. One with
 * `everyMs` in its context rests that long between reads, and longer if the server is slow.
 */
export const refreshExchange: Exchange = (input) =>
  mapExchange({
    onOperation(operation) {
      const { key, kind } = operation;
      const before = shown.get(key);
      clearTimeout(before?.timer);
      if (kind !== "query") return void shown.delete(key);
      const read = () => input.client.reexecuteOperation(operation);
      shown.set(key, { state: "busy", askedAt: performance.now(), last: before?.last, read });
    },
    onResult(result) {
      const query = shown.get(result.operation.key);
      if (!query) return result;
      const { everyMs } = result.operation.context;
      // So that the notice of a lost connection goes when the server is back.
      const lost = result.error?.networkError;
      if (lost) query.state = "outdated";
      const slow = 3 * (performance.now() - query.askedAt);
      const restMs = everyMs || lost ? Math.max(result.error ? 2000 : everyMs, slow) : 0;
      query.timer = setTimeout(() => {
        if (query.state === "outdated") query.read();
        else query.state = "idle";
      }, restMs);
      query.last = result.data ?? query.last;
      return { ...result, data: query.last };
    },
  })(input);
