import { print } from "graphql";
import { createClient as createSocket } from "graphql-ws";
import { ClientError, fromGraphQLErrors } from "./client-error.ts";
import type { TadaDocumentNode } from "./graphql.ts";
import type { Endpoint } from "./http.ts";

export type ConnectionState = "connecting" | "live" | "reconnecting" | "closed";

export interface Update {
  cursor: string;
  final: boolean;
}

/** A subscription to `scorecardUpdates(id: $id, after: $after)` that selects `cursor` and `final`. */
export type UpdatesDocument<U extends Update> = FeedDocument<"scorecardUpdates", U>;

/** The same for any subscription whose `Field` takes an id and a cursor. */
export type FeedDocument<Field extends string, U> = TadaDocumentNode<
  Record<Field, U>,
  { id: string; after?: string | null | undefined }
>;

export interface WatchOptions {
  /** The cursor to start after. Left out: from a scorecard's beginning, or a monitor's present. */
  after?: string | null | undefined;
  /** Ends the iteration, without an error. */
  signal?: AbortSignal | undefined;
  onConnection?: ((state: ConnectionState) => void) | undefined;
  /** Throw `Unreachable` after this many failed connections in a row. Default: keep trying. */
  maxAttempts?: number | undefined;
}

const pingEveryMs = 10_000;
const refusals: Record<number, string> = {
  4400: "RequestFailed",
  4401: "Unauthenticated",
  4403: "Unauthenticated",
};

/** Yields each update once. A dropped connection is opened again from the last cursor. */
export async function* watchUpdates<
  Field extends string,
  U extends { cursor: string; final?: boolean },
>(
  endpoint: Endpoint,
  webSocket: unknown,
  field: Field,
  document: FeedDocument<Field, U>,
  id: string,
  { after, signal, onConnection, maxAttempts = Number.POSITIVE_INFINITY }: WatchOptions = {},
): AsyncGenerator<U, void> {
  const query = print(document);
  let cursor = after;
  let failures = 0;
  onConnection?.("connecting");
  try {
    while (!signal?.aborted) {
      const socket = openSocket(endpoint, webSocket, () => {
        failures = 0;
        onConnection?.("live");
      });
      const results = socket.iterate<Record<Field, U>>({
        query,
        variables: { id, after: cursor },
      });
      const stop = () => void results.return?.();
      signal?.addEventListener("abort", stop);
      try {
        for await (const { data, errors } of results) {
          if (errors?.length || !data) throw fromGraphQLErrors(errors ?? []);
          cursor = data[field].cursor;
          yield data[field];
          if (data[field].final) return;
        }
      } catch (fault) {
        throwUnlessDropped(fault);
      } finally {
        signal?.removeEventListener("abort", stop);
        // It rejects when the socket never opened, which the iteration has already reported.
        Promise.resolve(socket.dispose()).catch(() => {});
      }
      if (signal?.aborted) return;
      if (++failures >= maxAttempts)
        throw new ClientError("Unreachable", `Lost the connection to ${endpoint.base}.`);
      onConnection?.("reconnecting");
      await wait(Math.min(200 * 2 ** (failures - 1), 5000) * (0.5 + Math.random() / 2), signal);
    }
  } finally {
    onConnection?.("closed");
  }
}

function openSocket({ base, authorization }: Endpoint, webSocket: unknown, onLive: () => void) {
  let silence: ReturnType<typeof setTimeout> | undefined;
  const socket = createSocket({
    url: `${base.replace(/^http/, "ws")}/graphql`,
    webSocketImpl: webSocket,
    connectionParams: authorization ? { authorization } : {},
    // Its own retry would subscribe again from the first cursor, and repeat results.
    retryAttempts: 0,
    keepAlive: pingEveryMs,
    on: {
      connected: onLive,
      // A connection can die without closing, as when a laptop changes networks.
      ping: (received) => {
        if (!received) silence = setTimeout(() => socket.terminate(), pingEveryMs);
      },
      pong: () => clearTimeout(silence),
      closed: () => clearTimeout(silence),
    },
  });
  return socket;
}

/** graphql-ws throws a list of GraphQL errors, a close event, or the socket's error event. */
function throwUnlessDropped(fault: unknown): void {
  if (fault instanceof ClientError) throw fault;
  if (Array.isArray(fault)) throw fromGraphQLErrors(fault);
  const { code = 0, reason } = fault as { code?: number; reason?: string };
  const kind = refusals[code];
  if (kind) throw new ClientError(kind, `The server refused the connection: ${reason}`);
}

function wait(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", done);
      resolve();
    };
    const timer = setTimeout(done, ms);
    signal?.addEventListener("abort", done);
  });
}
