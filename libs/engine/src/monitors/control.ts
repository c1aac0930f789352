import {
  alertSubjects,
  InvalidState,
  monitorDefaults,
  newMonitorState,
  withMembers,
} from "@scorecast/core";
import {
  deleteMonitorRow,
  deleteScoredTraces,
  ensureMonitor,
  lockMonitor,
  type MonitorRow,
  notify,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import { type Engine, inTransaction } from "../engine.ts";
import { warnOfSkips } from "../scorecards/create-scorecard.ts";
import { Pinner } from "../scorecards/pinner.ts";
import { changeMonitor, monitorSubject, monitorTopic } from "./change-monitor.ts";
import { adoptPlan, pinMonitor } from "./pin-monitor.ts";
import { neverStarted, requireMonitor } from "./queries.ts";
import { tendMonitor } from "./tend-monitor.ts";

export interface MonitorStarted {
  monitor: MonitorRow;
  warnings: string[];
}

/**
 * It scores the traces that arrive from now on. One that is started already takes the versions that
 * its refs lead to now. `dir` is where its scorers' files are, and is honoured in personal mode only.
 */
export function startMonitor(
  outer: Engine,
  actor: Actor,
  { ref, dir }: { ref: string; dir?: string | null | undefined },
): Promise<MonitorStarted> {
  requireRole(actor, "member");
  return inTransaction(outer, async (engine) => {
    const pinner = new Pinner(engine, actor.workspaceId);
    const version = await pinner.require("monitor", ref, "ref");
    const key = neverStarted(actor.workspaceId, version);
    await ensureMonitor(engine.db, key);
    await changeMonitor(engine, key, async (change) => {
      const { monitor } = change;
      const folder = engine.config.mode === "personal" ? (dir ?? monitor.state.dir) : undefined;
      const plan = await pinMonitor(pinner, version.content, folder);
      const runnable = plan.steps.flatMap(withMembers).filter(({ unavailable }) => !unavailable);
      await warnOfSkips(pinner, { ...plan, casePins: null }, runnable);

      const wasStarted = monitor.plan !== null;
      if (!wasStarted) {
        // The first trace is counted only once it is quiet.
        const settleMs = (version.content.settleSec ?? monitorDefaults.settleSec) * 1000;
        const { spend, groups } = monitor.state;
        monitor.state = { ...newMonitorState(monitor.now + settleMs), spend, groups };
      }
      monitor.state.dir = folder;
      await change.setUp({ ref, ...(!wasStarted && { startedAt: new Date(monitor.now) }) });
      const changed = await adoptPlan(change, version, plan);
      if (!wasStarted) {
        const message = `Started with ${monitor.versions.join(", ")}.`;
        await change.record([{ kind: "STARTED", message }]);
      } else if (changed) await change.record([{ kind: "CHANGED", message: changed }]);
    });
    await audit(engine.db, actor, "monitor.started", key.name, { version: version.version });
    const monitor = await requireMonitor(engine, actor, key.name);
    return { monitor, warnings: [...monitor.warnings, ...pinner.warnings] };
  });
}

/** Calls in flight finish. Sampled traces that still wait are counted as unscored. */
export async function stopMonitor(engine: Engine, actor: Actor, id: string): Promise<MonitorRow> {
  requireRole(actor, "member");
  const key = await requireMonitor(engine, actor, id);
  await changeMonitor(engine, key, async (change) => {
    if (!change.monitor.plan) return;
    await change.setUp({ plan: null });
    await change.withdraw(alertSubjects);
    await change.record([{ kind: "STOPPED", message: "Stopped." }]);
    await audit(change.engine.db, actor, "monitor.stopped", key.name);
  });
  await tendMonitor(engine, key);
  return requireMonitor(engine, actor, id);
}

/** Deletes a stopped monitor's figures, events and scores. Its registry entry stays. */
export async function clearMonitor(engine: Engine, actor: Actor, id: string): Promise<MonitorRow> {
  requireRole(actor, "member");
  const key = await requireMonitor(engine, actor, id);
  await deleteScoredTraces(engine.db, key);
  await engine.db.transaction(async (tx) => {
    if ((await lockMonitor(tx, key))?.plan)
      throw new InvalidState(`The monitor "${key.name}" is started. Stop it first.`);
    // Those that were in flight when it stopped.
    await deleteScoredTraces(tx, key);
    await deleteMonitorRow(tx, key);
    await notify(tx, monitorTopic, monitorSubject(key));
    await audit(tx, actor, "monitor.cleared", key.name);
  });
  return key;
}
