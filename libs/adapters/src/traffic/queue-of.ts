import { hash } from "node:crypto";
import type { Outbound } from "../outbound/create-outbound.ts";
import { ModelQueue } from "./model-queue.ts";

const forgetAfterMs = 30 * 60_000;
const queuesByOutbound = new WeakMap<Outbound, Map<string, ModelQueue>>();

/**
 * Finds the queue of all who call this model at this address with these keys. A provider limits each
 * account apart, so one workspace's 429s do not hold up another's calls.
 */
export function queueFinder(outbound: Outbound, url: URL, model: string, keys: string[]) {
  const queues = queuesByOutbound.get(outbound) ?? new Map<string, ModelQueue>();
  queuesByOutbound.set(outbound, queues);
  const id = hash("sha256", JSON.stringify([url.href, model, keys]));
  const isStale = (queue: ModelQueue) =>
    queue.idle && performance.now() - queue.lastUsed > forgetAfterMs;

  return (): ModelQueue => {
    const known = queues.get(id);
    if (known && !isStale(known)) return known;
    for (const [other, queue] of queues) if (isStale(queue)) queues.delete(other);
    const queue = new ModelQueue(model);
    queues.set(id, queue);
    return queue;
  };
}
