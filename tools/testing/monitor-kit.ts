import { setTimeout } from "node:timers/promises";
import { otlpSpans } from "@scorecast/core";
import {
  applyBundle,
  monitorEvents,
  monitorTotals,
  receiveSpans,
  requireMonitor,
  startMonitor,
  startScoring,
  startTending,
  startWorker,
} from "@scorecast/engine";
import { afterEach, beforeEach, expect } from "vitest";
import { verdictFor } from "../model-server/index.ts";
import type { databases } from "./databases.ts";
import type { answered } from "./otlp-traces.ts";
import { runKit, until } from "./run-kit.ts";

/** A day's budget starts again at midnight UTC, which must not fall inside a test. */
export async function clearOfMidnight(): Promise<void> {
  const leftMs = 86_400_000 - (Date.now() % 86_400_000);
  if (leftMs < 60_000) await setTimeout(leftMs + 100);
}

/** A run kit whose judge fails each answer that says "wrong", with the parts that run monitors. */
export function monitorKit(database: (typeof databases)[number]) {
  const kit = runKit(database);
  const stops: (() => Promise<void>)[] = [];
  let made = 0;

  beforeEach(async () => {
    await clearOfMidnight();
    kit.models.reply = (call) => verdictFor(call, call.prompt.includes("so wrong") ? 0 : 1);
    stops.push(startTending(kit.engine));
  });
  afterEach(async () => {
    await Promise.all(stops.splice(0).map((stop) => stop()));
    await kit.engine.db.query("delete from monitor_queue");
    await kit.engine.db.query("update monitors set plan = null, check_at = null");
  });

  const read = (id: string) => requireMonitor(kit.engine, kit.actor, id);
  const totals = async (id: string) => monitorTotals(kit.engine, await read(id));
  return Object.assign(kit, {
    async scorer(slots = 16, engine = kit.engine) {
      const worker = await startWorker(engine, {
        runtime: "default",
        slots,
        alongside: startScoring,
      });
      let stopped: Promise<void> | undefined;
      const stop = () => (stopped ??= worker.stop(0));
      stops.push(stop);
      return { id: worker.id, stop };
    },
    /** Registers and starts a monitor with the judge `j`, and answers with its id. */
    async monitor(spec: object = {}, bundle = kit.judgeBundle()) {
      const id = `m${++made}`;
      const monitors = [{ id, judges: ["j"], settleSec: 0, ...spec }];
      await applyBundle(kit.engine, kit.actor, { ...bundle, monitors });
      await startMonitor(kit.engine, kit.actor, { ref: id });
      return id;
    },
    async send(traces: ReturnType<typeof answered>[]) {
      await receiveSpans(kit.engine, kit.actor, otlpSpans({ resourceSpans: traces }));
      return traces.map(({ id }) => id);
    },
    readMonitor: read,
    /** Waits for these totals. */
    totalsReach: (id: string, wanted: object) =>
      until(async () => {
        const now = await totals(id);
        expect(now).toMatchObject(wanted);
        return now;
      }),
    /** Oldest first. */
    events: async (id: string) =>
      (await monitorEvents(kit.engine, await read(id), { limit: 100 })).reverse(),
  });
}
