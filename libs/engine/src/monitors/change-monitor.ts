import {
  type AlertSubject,
  addSums,
  emptySums,
  forgetAlerts,
  type Group,
  type MonitorSums,
  monitorRanges,
  pendingAlerts,
  stepStart,
} from "@scorecast/core";
import {
  addToBuckets,
  type Bucket,
  endAlerts,
  insertMonitorEvent,
  lockMonitor,
  type MonitorKey,
  type MonitorRow,
  type MonitorSetup,
  type NewMonitorEvent,
  notify,
  saveMonitorSetup,
  saveMonitorState,
} from "@scorecast/store";
import { type Engine, inTransaction } from "../engine.ts";
import { emitEvent } from "../webhooks/emit-event.ts";

/** A monitor has changed. The subject is `monitorSubject`'s. */
export const monitorTopic = "monitor";
export const monitorSubject = ({ workspaceId, name }: MonitorKey) => `${workspaceId} ${name}`;

const steps = Object.values(monitorRanges).map(({ stepSec }) => stepSec);
const finestStep = Math.min(...steps);
const checkEveryMs = 60_000;

/** One transaction's changes to a locked monitor. */
export class MonitorChange {
  readonly #sums = new Map<string, { start: number; groups: Group[]; sums: MonitorSums }>();
  readonly #seqBefore: number;
  readonly #stateBefore: string;

  constructor(
    /** Its database is the transaction. */
    readonly engine: Engine,
    readonly monitor: MonitorRow,
  ) {
    this.#seqBefore = monitor.seq;
    this.#stateBefore = JSON.stringify([monitor.state, monitor.checkAt]);
  }

  /** What to count a trace in. It belongs to the time of its arrival, whenever it is scored. */
  sumsOf({ arrivedAt, groups }: { arrivedAt: Date; groups: Group[] }): MonitorSums {
    const start = stepStart(arrivedAt.getTime(), finestStep);
    const key = JSON.stringify([start, groups]);
    const entry = this.#sums.get(key) ?? { start, groups, sums: emptySums() };
    this.#sums.set(key, entry);
    return entry.sums;
  }

  async setUp(setup: Partial<MonitorSetup>): Promise<void> {
    await saveMonitorSetup(this.engine.db, Object.assign(this.monitor, setup));
  }

  /** An alert's webhook is queued with it. */
  async record(events: readonly NewMonitorEvent[]): Promise<void> {
    const { monitor } = this;
    const { db } = this.engine;
    const at = new Date(monitor.now);
    for (const event of events) {
      const { kind, subject, message, evidence } = event;
      await insertMonitorEvent(db, monitor, { ...event, at, seq: ++monitor.seq });
      if (!subject) continue;
      if (kind === "RECOVERED") await endAlerts(db, monitor, [subject], at);
      await emitEvent(db, monitor.workspaceId, {
        type: kind === "ALERT" ? "monitor.alert" : "monitor.recovered",
        text: `Monitor ${monitor.name}: ${message}`,
        path: `/monitors?id=${monitor.name}`,
        data: { monitor: monitor.name, version: monitor.version, subject, message, ...evidence },
      });
    }
  }

  /** For alerts that no longer apply. Nothing has recovered, so no webhook says that it has. */
  async withdraw(subjects: readonly AlertSubject[]): Promise<void> {
    const { monitor } = this;
    forgetAlerts(monitor.state, subjects);
    await endAlerts(this.engine.db, monitor, subjects, new Date(monitor.now));
  }

  /** Subscribers hear of it, though it has no event, score or count. */
  touch(): void {
    this.monitor.seq += 1;
  }

  async save(): Promise<void> {
    const { monitor } = this;
    const { db } = this.engine;
    await addToBuckets(db, monitor, this.#buckets());
    if (this.#sums.size > 0) this.touch();
    const next = monitor.checkAt?.getTime() ?? monitor.now + checkEveryMs;
    const due = Math.min(next, ...pendingAlerts(monitor).map(({ at }) => at));
    monitor.checkAt = monitor.plan && new Date(due);

    const advanced = monitor.seq > this.#seqBefore;
    if (advanced || JSON.stringify([monitor.state, monitor.checkAt]) !== this.#stateBefore)
      await saveMonitorState(db, monitor);
    if (advanced) await notify(db, monitorTopic, monitorSubject(monitor));
  }

  #buckets(): Bucket[] {
    const buckets = new Map<string, Bucket>();
    const all: Group = ["", ""];
    for (const { start: time, groups, sums } of this.#sums.values()) {
      for (const width of [0, ...steps]) {
        for (const [attribute, value] of width === 0 ? [all] : [all, ...groups]) {
          const place = { width, attribute, start: new Date(stepStart(time, width)), value };
          const key = JSON.stringify(place);
          buckets.set(key, {
            ...place,
            sums: addSums(buckets.get(key)?.sums ?? emptySums(), sums),
          });
        }
      }
    }
    return [...buckets.values()];
  }
}

/** Every change to a monitor goes through here. Undefined if there is no such monitor. */
export function changeMonitor<T>(
  outer: Engine,
  key: MonitorKey,
  work: (change: MonitorChange) => Promise<T>,
): Promise<T | undefined> {
  return inTransaction(outer, async (engine) => {
    const monitor = await lockMonitor(engine.db, key);
    if (!monitor) return undefined;
    const change = new MonitorChange(engine, monitor);
    const result = await work(change);
    await change.save();
    return result;
  });
}
