import { setTimeout as sleep } from "node:timers/promises";
import { ConnectionBroken, type OutboundResponse } from "./create-outbound.ts";

/** A server that says it is busy will recover, so it gets more attempts than one that is broken. */
const attempts = { busy: 12, broken: 6 };
const busyStatuses = new Set([429, 503, 529]);

/** A server that asks for a longer wait than this is not tried again. */
export const longestWaitMs = 5 * 60_000;

function isRetryableStatus(status: number): boolean {
  return status === 408 || status === 409 || status === 429 || status >= 500;
}

/**
 * Repeats `attempt` after a retryable status or a broken connection. When the attempts run out it
 * gives the last response, or throws the last error. Any other error passes straight through.
 */
export async function withRetries(
  attempt: () => Promise<OutboundResponse>,
  signal: AbortSignal,
  retryable: (status: number) => boolean = isRetryableStatus,
): Promise<OutboundResponse> {
  let breaks = 0;
  for (let made = 1; ; made++) {
    const spent = (busy: boolean) =>
      made >= attempts.busy || (!busy && ++breaks >= attempts.broken);
    let askedMs: number | undefined;
    try {
      const response = await attempt();
      if (!retryable(response.status)) return response;
      askedMs = retryAfterMs(response.headers);
      if (spent(busyStatuses.has(response.status)) || (askedMs ?? 0) > longestWaitMs)
        return response;
    } catch (error) {
      if (!(error instanceof ConnectionBroken) || spent(false)) throw error;
    }
    await backOff(made, signal, askedMs);
  }
}

/** Waits after `failures` failed attempts, and throws the signal's reason if it aborts. */
export async function backOff(failures: number, signal: AbortSignal, askedMs?: number) {
  const jittered = Math.min(100 * 2 ** (failures - 1), 8000) * (0.5 + Math.random() / 2);
  // A little jitter on top of what was asked keeps the waiting calls from returning together.
  const waitMs = askedMs === undefined ? jittered : askedMs + jittered / 10;
  await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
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
