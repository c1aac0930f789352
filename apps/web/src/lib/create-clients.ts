import { createClient as createSocket } from "graphql-ws";
import { Client, cacheExchange, fetchExchange, subscriptionExchange } from "urql";
import { apiFetch } from "./api-fetch.ts";
import { signal } from "./signal.ts";

/** The state of the WebSocket that all subscriptions share. */
export const connection = signal<"idle" | "live" | "lost">("idle");

export function createClients() {
  const socket = createSocket({
    url: () => `${location.origin.replace(/^http/, "ws")}/graphql`,
    lazyCloseTimeout: 5000,
    retryAttempts: Number.POSITIVE_INFINITY,
    shouldRetry: () => true,
    retryWait: (tries) =>
      new Promise((resume) => setTimeout(resume, Math.min(250 * 2 ** tries, 3000))),
    on: {
      connected: () => connection.set("live"),
      closed: (event) =>
        connection.set(event instanceof CloseEvent && event.code === 1000 ? "idle" : "lost"),
    },
  });
  const subscriptions = subscriptionExchange({
    forwardSubscription: (request) => ({
      subscribe: (sink) => ({
        unsubscribe: socket.subscribe({ ...request, query: request.query ?? "" }, sink),
      }),
    }),
  });
  const options = { url: "/graphql", fetch: apiFetch, preferGetMethod: false };
  return {
    cached: new Client({
      ...options,
      requestPolicy: "cache-and-network",
      exchanges: [cacheExchange, subscriptions, fetchExchange],
    }),
    // urql's cache never lets go of a result, which pages of rows and 5 MB outputs would fill.
    uncached: new Client({ ...options, exchanges: [subscriptions, fetchExchange] }),
  };
}

export type Clients = ReturnType<typeof createClients>;
