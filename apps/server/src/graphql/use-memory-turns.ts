import type { IncomingMessage, ServerResponse } from "node:http";
import { limits } from "@scorecast/core";
import type { Actor } from "@scorecast/engine";
import type { ExecutionResult } from "graphql";
import { createLRUCache, type Plugin } from "graphql-yoga";
import { claimOf, endClaim, LimitExceeded, stalledMs, waitToHandleJson } from "../memory-turns.ts";
import { keyOf } from "../rate-limit.ts";
import { readBody } from "../rest/respond.ts";
import { withExactIntegers } from "../rest/with-exact-integers.ts";
import { answerOnce } from "./answer-within-bounds.ts";
import { pastLimit } from "./query-limits.ts";

export interface Exchange {
  actor: Actor;
  req?: IncomingMessage;
  res?: ServerResponse;
  /** The size of the request or message that asked. */
  requestBytes?: number;
  /** Aborts when the answer has been sent, or its client has left. */
  sent: AbortSignal;
}

const tooLarge = () =>
  new LimitExceeded(
    `A request holds at most ${limits.requestBytes / 2 ** 20} MiB. Send a large table to /api/uploads.`,
  );

/** Large bodies are read, and large answers built, in their turns. */
export const useMemoryTurns: Plugin<Exchange, Exchange> = {
  onRequestParse({ request, requestParser, setRequestParser, serverContext, fetchAPI }) {
    const { req } = serverContext;
    if (!req || !requestParser || request.method !== "POST") return;
    setRequestParser(async ({ url, method, headers }) => {
      try {
        const body = await readBody(req, limits.requestBytes, tooLarge);
        await waitToHandleJson(claimOf(req), body);
        serverContext.requestBytes = body.length;
        const params = await requestParser(new fetchAPI.Request(url, { method, headers, body }));
        return withExactIntegers(params, body.toString());
      } catch (error) {
        throw error instanceof LimitExceeded ? pastLimit(error.message, 413) : error;
      }
    });
  },
  onExecute({ args: { contextValue }, executeFn, setExecuteFn }) {
    const { actor, sent, res } = contextValue;
    setExecuteFn((args) =>
      answerOnce(
        { key: keyOf(actor), until: sent },
        async (budget) => {
          const withBudget = Object.assign(Object.create(contextValue), { budget });
          return (await executeFn({ ...args, contextValue: withBudget })) as ExecutionResult;
        },
        () => res?.setTimeout(stalledMs),
      ),
    );
  },
  onResponse({ serverContext: { req } }) {
    if (req) endClaim(req);
  },
};

/** Yoga keeps a thousand queries by their text, which must then be short. */
export function shortQueryCache<Value extends object>() {
  const cache = createLRUCache<Value>();
  return {
    get: (query: string) => cache.get(query),
    set: (query: string, value: Value) => void (query.length < 32_768 && cache.set(query, value)),
  };
}
