import type { Actor } from "@scorecast/engine";

const burstSeconds = 10;

/** What limits are counted by. A browser's sessions count against the key that they came from. */
export function keyOf(actor: Actor): string {
  return actor.keyId ?? actor.id;
}

/** A token bucket per key. The function answers with the seconds to wait: 0 lets a request pass. */
export function rateLimit(
  perSecond: number,
  now = () => performance.now(),
): (key: string) => number {
  const capacity = Math.max(1, perSecond * burstSeconds);
  const buckets = new Map<string, { tokens: number; at: number }>();
  return (key) => {
    const at = now();
    const last = buckets.get(key) ?? { tokens: capacity, at };
    const tokens = Math.min(capacity, last.tokens + ((at - last.at) / 1000) * perSecond);
    buckets.set(key, { tokens: tokens >= 1 ? tokens - 1 : tokens, at });
    return tokens >= 1 ? 0 : Math.ceil((1 - tokens) / perSecond);
  };
}
