import { CloseCode, createClient as createSocket } from "graphql-ws";
import { Client, fetchExchange, subscriptionExchange } from "urql";
import { apiFetch, signedOut } from "./api-fetch.ts";
import { refresh, refreshExchange } from "./refresh.ts";
import { signal } from "./signal.ts";

/** The state of the WebSocket that all subscriptions share. */
export const connection = signal<"idle" | "live" | "lost">("idle");

export function createClient() {
  const socket = createSocket({
    url: () => `${location.origin.replace(/^http/, "ws")}/graphql`,
    lazyCloseTimeout: 5000,
    retryAttempts: Number.POSITIVE_INFINITY,
    shouldRetry: () => true,
    retryWait: (tries) =>
      new Promise((resume) => setTimeout(resume, Math.min(250 * 2 ** tries, 3000))),
    on: {
      connected() {
        connection.set("live");
        // What changed while there was no connection is never announced.
        refresh();
      },
      closed(event) {
        const code = event instanceof CloseEvent ? event.code : undefined;
        connection.set(code === 1000 ? "idle" : "lost");
        // The next answer tells what has become of the session.
        if (code === CloseCode.Forbidden && !signedOut.get()) refresh();
      },
    },
  });
  const subscriptions = subscriptionExchange({
    forwardSubscription: (request) => ({
      subscribe: (sink) => ({
        unsubscribe: socket.subscribe({ ...request, query: request.query ?? "" }, sink),
      }),
    }),
  });
  // There is no cache: urql's never lets go of a result, and outputs can be 5 MB each.
  return new Client({
    url: "/graphql",
    fetch: apiFetch,
    preferGetMethod: false,
    exchanges: [refreshExchange, subscriptions, fetchExchange],
  });
}
