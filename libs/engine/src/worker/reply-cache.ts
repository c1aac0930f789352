import { hash } from "node:crypto";
import type { ReplyCache } from "@scorecast/core";
import { findReplies, retryWhileTransient } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import type { Batch } from "./batch.ts";
import { batchReads } from "./batch-reads.ts";

/** New replies are stored by the next commit. */
export function replyCache(
  engine: Engine,
  workspaceId: string,
  signal: AbortSignal,
  batch: () => Batch,
): ReplyCache {
  const find = batchReads(async (keys: string[]) => {
    const found = await retryWhileTransient(signal, () =>
      findReplies(engine.db, workspaceId, keys),
    );
    return keys.map((key) => found.get(key));
  });
  return {
    get: (call) => find(hash("sha256", call, "base64")),
    put: (call, reply) => batch().addReply(hash("sha256", call, "base64"), reply),
  };
}
