import type { AttemptOutcome } from "@scorecast/store";

export interface Answer {
  /** Null if the receiver gave none. */
  responseStatus: number | null;
  /** Null if it took the event. */
  error: string | null;
  /** Its `Retry-After`. */
  askedMs?: number | undefined;
}

const hourMs = 3_600_000;
export const retryForMs = 72 * hourMs;

/** These say that the receiver is away or busy. Any other refusal may be of this event alone. */
const outages = [null, 408, 429, 502, 503, 504];

/** What becomes of a delivery that has been in the outbox for `waitedMs`. */
export function nextStep({ askedMs = 0, ...answer }: Answer, waitedMs: number): AttemptOutcome {
  const ended = { ...answer, retryInMs: null, setAside: false };
  if (answer.error === null) return { ...ended, status: "DELIVERED" };
  if (answer.responseStatus === 410 || waitedMs >= retryForMs)
    return { ...ended, status: "FAILED" };
  return {
    ...answer,
    status: "PENDING",
    // So an event is late by at most a quarter more than its receiver was away.
    retryInMs: Math.min(Math.max(waitedMs / 4, askedMs, 1000), hourMs),
    setAside: !outages.includes(answer.responseStatus),
  };
}
