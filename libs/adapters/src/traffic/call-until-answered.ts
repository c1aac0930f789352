import { hash } from "node:crypto";
import type { CallControl } from "@scorecast/core";
import { backOff } from "../outbound/back-off.ts";
import type { Outbound } from "../outbound/create-outbound.ts";
import { ModelQueue, type Setback, type Turn } from "./model-queue.ts";

/** What came of one attempt: the provider's last word on it, or a failure that may pass. */
export type Outcome<T> = { answer: T } | { setback: Setback; error: Error };

export interface Attempts<T> {
  control: CallControl;
  requestsPerMinute: number | undefined;
  send(): Promise<Outcome<T>>;
  /** Sends a trivial request in place of the real one, which a working provider always answers. */
  sendTrivial(): Promise<Outcome<unknown>>;
}

/** How often a call may fail while the provider is up. One that says it is busy will recover. */
const mostFailures = { limited: 30, busy: 30, broken: 10, late: 2 };
const longestBackOffMs = 1000;

/**
 * Repeats a call until it is answered. Its failures as a probe in an outage are not held against
 * it, so only a call that fails while the provider answers others ends in an error.
 */
export function callUntilAnswered<T>(queue: ModelQueue, attempts: Attempts<T>): Promise<T> {
  const { control, requestsPerMinute } = attempts;
  const call = { control, requestsPerMinute, refusals: 0 };

  async function attempt<Answer>(turn: Turn, send: () => Promise<Outcome<Answer>>) {
    let outcome: Outcome<Answer>;
    try {
      control.admit();
      outcome = await send();
    } catch (error) {
      queue.abandoned(turn);
      throw error;
    }
    if ("answer" in outcome) queue.answered(turn);
    else queue.failed(call, turn, outcome.setback);
    return outcome;
  }

  return queue.during(call, async () => {
    const failures = { limited: 0, busy: 0, broken: 0, late: 0 };
    for (;;) {
      const turn = await queue.turn(call);
      // The cases that are left may all be ones that the provider cannot take, which looks the same
      // as an outage. So the second probe, and a few later ones, ask for something else.
      if (turn.probes && turn.probes.failedProbes % 8 === 1) {
        await attempt(turn, attempts.sendTrivial);
        continue;
      }
      const outcome = await attempt(turn, attempts.send);
      if ("answer" in outcome) return outcome.answer;
      if (turn.probes) continue;
      const { kind, waitMs } = outcome.setback;
      if (++failures[kind] >= mostFailures[kind]) throw outcome.error;
      // The queue keeps a wait that was asked for.
      if (waitMs === undefined) await backOff(failures[kind], control.signal, { longestBackOffMs });
    }
  });
}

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
