import { claimDeliveries } from "@scorecast/store";
import { ChangeCounter } from "../change-counter.ts";
import type { Engine } from "../engine.ts";
import { outboxTopic } from "../webhooks/emit-event.ts";
import { answerWithinMs, attemptDelivery } from "./attempt-delivery.ts";

const atOnce = 32;
const lookEveryMs = 1000;
/** After this long, an attempt is taken to have died with its process. */
const leaseMs = answerWithinMs + 5000;

/**
 * Sends what is in the outbox. Any number of processes may. Returns the way to stop, which first
 * gives what is due `drainMs`, so that a command that ends with its run still reports that run.
 */
export function startDeliveries(engine: Engine): (drainMs?: number) => Promise<void> {
  const changes = new ChangeCounter();
  const wake = () => changes.increment();
  const unlisten = engine.db.notifications.on(outboxTopic, wake);
  const ticker = setInterval(wake, lookEveryMs);
  const aborter = new AbortController();
  const { signal } = aborter;
  const sending = new Set<Promise<void>>();
  let draining = false;
  const warn = (err: unknown) =>
    engine.config.log.warn({ err }, "A webhook's delivery failed, and will be tried again");

  async function sendDue(): Promise<void> {
    for (const delivery of await claimDeliveries(engine.db, atOnce - sending.size, leaseMs)) {
      const attempt = attemptDelivery(engine, delivery, signal)
        .catch(warn)
        .finally(() => {
          sending.delete(attempt);
          wake();
        });
      sending.add(attempt);
    }
  }

  const loop = (async () => {
    for (let seen = 0, done = false; !done; ) {
      await changes.waitPast(seen, signal);
      if (signal.aborted) break;
      seen = changes.count;
      await sendDue().catch(warn);
      done = draining && sending.size === 0 && seen === changes.count;
    }
    await Promise.all(sending);
  })();

  return async (drainMs = 3000) => {
    draining = true;
    wake();
    const deadline = setTimeout(() => aborter.abort(), drainMs);
    await loop;
    clearTimeout(deadline);
    clearInterval(ticker);
    unlisten();
  };
}
