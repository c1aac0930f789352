import type { ModelReply, ModelRequest, Pinned, ReplyCache } from "@scorecast/core";
import { modelIdentity } from "../models/endpoint.ts";
import type { HarnessDeps } from "./attempt.ts";

/** All that makes a model harness's call the same as an earlier one. */
export interface HarnessCall {
  request: ModelRequest;
  /** Each trial is a sample of its own. */
  trial: number;
  /** A reply that came within one limit might have missed another. */
  timeoutSec: number | undefined;
}

export type ReusedReply = ModelReply & { reused?: true };

/** Answers a call from the cache, or else by `send`, and then caches that reply. */
export function reuseReplies(cache: ReplyCache, model: Pinned<"model">, { secrets }: HarnessDeps) {
  let identity: Promise<string> | undefined;
  return async (call: HarnessCall, send: () => Promise<ModelReply>): Promise<ReusedReply> => {
    identity ??= modelIdentity(model.content, secrets);
    // The price is part of it, as the reply is kept with its cost.
    const key = JSON.stringify(["harness", await identity, model.content.price, call]);
    const kept = await cache.get(key);
    if (kept !== undefined) return { ...(JSON.parse(kept) as ModelReply), reused: true };
    const reply = await send();
    cache.put(key, JSON.stringify(reply));
    return reply;
  };
}
