import { setTimeout } from "node:timers/promises";
import { affordableTraces } from "@scorecast/core";
import { monitorsWithWork } from "@scorecast/store";
import { ChangeCounter } from "../change-counter.ts";
import { workerTimeoutMs } from "../engine.ts";
import type { WorkerContext } from "../worker/live-run.ts";
import { monitorSubject, monitorTopic } from "./change-monitor.ts";
import { MonitorScorer } from "./monitor-scorer.ts";

const restMs = 50;

/**
 * A worker's part in monitors. They have as many slots as it has for runs, and take none of those,
 * so neither waits for the other. Returns the way to stop, which waits for the calls in flight.
 */
export function startScoring(worker: WorkerContext, workerId: string): () => Promise<void> {
  const { engine, runtime } = worker;
  const { db, config } = engine;
  const slots = worker.slots.concurrency;
  const stopped = new AbortController();
  const changes = new ChangeCounter();
  const wake = () => changes.increment();
  const unlisten = db.notifications.on(monitorTopic, wake);
  // Nothing announces the traces that a dead worker has left.
  const timer = setInterval(wake, workerTimeoutMs(engine) / 5);
  const scorers = new Map<string, MonitorScorer>();

  async function round(): Promise<void> {
    // After a freeze, what it holds may be another's by now.
    if (performance.now() > worker.trustedUntil) return;
    // Taken first, so that a commit during the read counts against the budget one way or the other.
    const holding = new Map([...scorers].map(([subject, { holding }]) => [subject, holding.size]));
    const monitors = await monitorsWithWork(db, runtime);
    const subjects = monitors.map(monitorSubject);
    for (const [subject, scorer] of scorers)
      if (scorer.idle && !subjects.includes(subject)) scorers.delete(subject);

    for (const monitor of monitors) {
      const subject = monitorSubject(monitor);
      const { workspaceId, name } = monitor;
      const scorer =
        scorers.get(subject) ?? new MonitorScorer(worker, workerId, { workspaceId, name }, wake);
      scorers.set(subject, scorer);
      const free = [...scorers.values()].reduce((left, each) => left - each.running, slots);
      // A monitor gets its share even while another, whose provider is down, fills the slots.
      const room = Math.max(free, Math.ceil(slots / monitors.length) - scorer.running);
      const held = holding.get(subject) ?? 0;
      // Results that the database has not taken yet are bounded too.
      await scorer.take(
        monitor,
        Math.min(room, affordableTraces(monitor) - held, 4 * slots - held),
      );
    }
  }

  const loop = (async () => {
    while (!stopped.signal.aborted) {
      const seen = changes.count;
      await round().catch((err: unknown) =>
        config.log.warn({ err }, "Taking monitors' traces failed, and will be tried again"),
      );
      await setTimeout(restMs);
      await changes.waitPast(seen, stopped.signal);
    }
  })();

  return async () => {
    stopped.abort();
    clearInterval(timer);
    unlisten();
    await loop;
    await Promise.all([...scorers.values()].map((scorer) => scorer.drained()));
  };
}
