import { setTimeout } from "node:timers/promises";
import { InvalidSpec } from "@scorecast/core";
import {
  type MonitorEventRow,
  type MonitorRow,
  readMonitorEvents,
  retryWhileTransient,
  type ScoredTraceRow,
  scoredBetween,
} from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import { ChangeCounter } from "../change-counter.ts";
import { closable } from "../closable.ts";
import type { Engine } from "../engine.ts";
import { monitorSubject, monitorTopic } from "./change-monitor.ts";
import { requireMonitor } from "./queries.ts";

export interface MonitorUpdate {
  cursor: number;
  monitor: MonitorRow;
  scored(): Promise<ScoredTraceRow[]>;
  events(): Promise<MonitorEventRow[]>;
}

const batchMs = 200;
/** Each number belongs to one score or event at most, so this bounds the size of an update. */
const maxSpan = 200;

/**
 * Everything after the cursor, or from now without one, and then each change as it comes. As with
 * a scorecard, a subscriber holds nothing but its cursor.
 */
export async function monitorUpdates(
  engine: Engine,
  actor: Actor,
  id: string,
  after?: string | null,
): Promise<AsyncIterableIterator<MonitorUpdate>> {
  const { db } = engine;
  const start = await requireMonitor(engine, actor, id);
  const unknownCursor = () =>
    InvalidSpec.at(
      "after",
      "This is no cursor of this monitor, or it has been cleared since. Subscribe without one.",
    );
  if (after != null && !(/^\d{1,15}$/.test(after) && Number(after) <= start.seq))
    throw unknownCursor();

  return closable(async function* (closed) {
    const retrying = <T>(read: () => Promise<T>) => retryWhileTransient(closed, read);
    const changes = new ChangeCounter();
    const unlisten = db.notifications.on(monitorTopic, (subject) => {
      if (subject === null || subject === monitorSubject(start)) changes.increment();
    });
    try {
      let cursor = Number(after ?? start.seq);
      for (let first = true; !closed.aborted; first = false) {
        const seen = changes.count;
        const pause = setTimeout(batchMs);
        const monitor = await retrying(() => requireMonitor(engine, actor, id));
        if (monitor.seq < cursor) throw unknownCursor();
        const [from, to] = [cursor, Math.min(monitor.seq, cursor + maxSpan)];
        if (first || to > from) {
          const filter = { between: [from, to] as [number, number], limit: maxSpan };
          yield {
            cursor: to,
            monitor,
            scored: () => retrying(() => scoredBetween(db, monitor, from, to)),
            events: async () =>
              (await retrying(() => readMonitorEvents(db, monitor, filter))).reverse(),
          };
        }
        cursor = to;
        if (cursor < monitor.seq) continue;
        await pause;
        await changes.waitPast(seen, closed);
      }
    } finally {
      unlisten();
    }
  });
}
