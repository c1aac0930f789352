import { setMaxListeners } from "node:events";
import type { OutboundResponse } from "./exchange.ts";

/** A server that asks for a longer wait than this is not waited for. */
export const longestWaitMs = 5 * 60_000;

/** Waits after `failures` failed attempts, and throws the signal's reason if it aborts. */
export function backOff(
  failures: number,
  signal: AbortSignal,
  { askedMs, longestBackOffMs = 8000 }: { askedMs?: number | undefined; longestBackOffMs?: number },
): Promise<void> {
  signal.throwIfAborted();
  setMaxListeners(0, signal);
  const jittered =
    Math.min(100 * 2 ** (failures - 1), longestBackOffMs) * (0.5 + Math.random() / 2);
  // A little jitter on top of what was asked keeps the waiting calls from returning together.
  const waitMs = askedMs === undefined ? jittered : askedMs + jittered / 10;
  return new Promise((resolve, reject) => {
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      if (signal.aborted) reject(signal.reason);
      else resolve();
    };
    const timer = setTimeout(end, waitMs);
    signal.addEventListener("abort", end);
  });
}

/** The wait that a response asks for: `retry-after-ms`, or `Retry-After` in seconds or as a date. */
export function retryAfterMs(
  headers: OutboundResponse["headers"],
  now = Date.now(),
): number | undefined {
  const after = String(headers["retry-after"] ?? "");
  const wait = [
    Number(headers["retry-after-ms"] || Number.NaN),
    Number(after || Number.NaN) * 1000,
    Date.parse(after) - now,
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
