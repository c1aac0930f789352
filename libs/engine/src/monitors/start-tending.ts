import { setTimeout } from "node:timers/promises";
import { activeMonitors } from "@scorecast/store";
import { ChangeCounter } from "../change-counter.ts";
import type { Engine } from "../engine.ts";
import { registryTopic } from "../registry/registry-changed.ts";
import { changeMonitor, monitorTopic } from "./change-monitor.ts";
import { followTags } from "./pin-monitor.ts";
import { needsTending, tendMonitor } from "./tend-monitor.ts";

const everyMs = 400;

/** Servers and workers all run this, so alerts are raised with no worker too. Returns the way to stop. */
export function startTending(engine: Engine): () => Promise<void> {
  const { db, config } = engine;
  const stopped = new AbortController();
  const { signal } = stopped;
  const changes = new ChangeCounter();
  let registryChanged = true;
  const unlisten = [
    db.notifications.on(monitorTopic, () => changes.increment()),
    db.notifications.on(registryTopic, () => {
      registryChanged = true;
    }),
  ];
  const warn = (monitor?: string) => (err: unknown) =>
    config.log.warn({ err, monitor }, "Tending monitors failed, and will be tried again");

  async function round(): Promise<void> {
    const seen = changes.count;
    const monitors = await activeMonitors(db);
    const follow = registryChanged;
    registryChanged = false;
    let more = false;
    for (const monitor of monitors) {
      if (follow) await changeMonitor(engine, monitor, followTags).catch(warn(monitor.name));
      if (needsTending(monitor) && (await tendMonitor(engine, monitor).catch(warn(monitor.name))))
        more = true;
    }
    if (monitors.length === 0) await changes.waitPast(seen, signal);
    else if (!more) await rest();
  }

  const rest = () => setTimeout(everyMs, undefined, { signal }).catch(() => {});
  const loop = (async () => {
    while (!signal.aborted) await round().catch((err) => rest().then(() => warn()(err)));
  })();
  return () => {
    stopped.abort();
    for (const stop of unlisten) stop();
    return loop;
  };
}
