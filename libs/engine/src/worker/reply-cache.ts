import { hash } from "node:crypto";
import type { ReplyCache } from "@scorecast/core";
import { findReplies } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import type { Batch } from "./batch.ts";
import { patiently } from "./patiently.ts";

/** Look-ups made while one is under way share the next query. New replies go with the next commit. */
export function replyCache(
  engine: Engine,
  workspaceId: string,
  signal: AbortSignal,
  batch: () => Batch,
): ReplyCache {
  let gathering: { keys: string[]; found: Promise<Map<string, string>> } | undefined;
  let previous: Promise<unknown> = Promise.resolve();

  function gather() {
    const keys: string[] = [];
    const found = previous
      .then(() => new Promise(setImmediate))
      .then(() => {
        gathering = undefined;
        return patiently(signal, () => findReplies(engine.db, workspaceId, keys));
      });
    previous = found.catch(() => {});
    return { keys, found };
  }

  return {
    async get(call) {
      const key = hash("sha256", call, "base64");
      gathering ??= gather();
      gathering.keys.push(key);
      return (await gathering.found).get(key);
    },
    put(call, reply) {
      batch().replies.set(hash("sha256", call, "base64"), reply);
    },
  };
}
