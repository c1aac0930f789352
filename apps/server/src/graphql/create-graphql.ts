import type { ServerResponse } from "node:http";
import { Unauthenticated } from "@scorecast/core";
import { type Engine, onRevoked } from "@scorecast/engine";
import type { GraphQLSchema } from "graphql";
import { createYoga, type Plugin } from "graphql-yoga";
import { useQueryLimits } from "./query-limits.ts";
import { showError } from "./show-error.ts";
import type { Subscriptions } from "./subscriptions.ts";
import { type Exchange, shortQueryCache, useMemoryTurns } from "./use-memory-turns.ts";

interface RequestContext extends Exchange {
  engine: Engine;
}

export type GraphQL = ReturnType<typeof createGraphQL>;

export function createGraphQL(engine: Engine, subscriptions: Subscriptions, schema: GraphQLSchema) {
  const streams = new Set<ServerResponse>();

  const useServerSentEvents: Plugin<RequestContext> = {
    onSubscribe({
      args: {
        contextValue: { actor, res },
      },
      setSubscribeFn,
    }) {
      const ended = new AbortController();
      if (!res || res.closed) ended.abort();
      else {
        const revoked = () => ended.abort(new Unauthenticated("This key or session has ended."));
        const stopWatching = onRevoked(engine, actor, revoked);
        streams.add(res);
        res.once("close", () => {
          streams.delete(res);
          stopWatching();
          ended.abort();
        });
      }
      setSubscribeFn((args) => subscriptions.subscribe(args, ended.signal));
    },
  };

  const yoga = createYoga<RequestContext>({
    schema,
    plugins: [useQueryLimits, useMemoryTurns, useServerSentEvents],
    maskedErrors: { maskError: (error) => showError(engine.config.log, error) },
    maxRequestBodySize: false,
    parserAndValidationCache: { documentCache: shortQueryCache(), errorCache: shortQueryCache() },
    logging: false,
    cors: false,
    multipart: false,
    landingPage: false,
    graphiql: false,
  });
  return {
    yoga,
    /** Cut, not completed: a client then resumes from its cursor, on another server if need be. */
    dropStreams() {
      for (const stream of streams) stream.destroy();
    },
  };
}
