import { hash } from "node:crypto";
import {
  alertsOnBudget,
  alertsOnTime,
  alertsOnTrace,
  budgetLeft,
  groupOf,
  type MonitorRange,
  monitorDefaults,
  monitorRanges,
  stepsOf,
  type Unscored,
} from "@scorecast/core";
import {
  type ActiveMonitor,
  dropWaitingTraces,
  type MonitorKey,
  pruneBuckets,
  type Sifted,
  saveSifted,
  unsiftedTraces,
} from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { refreshSummaries } from "../traces/trace-summaries.ts";
import { changeMonitor, type MonitorChange } from "./change-monitor.ts";
import { followTags } from "./pin-monitor.ts";

const tracesPerChange = 1000;

type Standing = Pick<ActiveMonitor, "spec" | "state" | "now" | "started">;

/** The same for every monitor and process, so a smaller sample is part of a larger one. */
export function isSampled(traceId: string, sample: number): boolean {
  return hash("sha256", traceId, "buffer").readUInt32BE() / 2 ** 32 < sample;
}

/** A trace that was last heard of by this time has gone quiet. */
const quietSince = ({ spec, now, started }: Standing) =>
  now - (started ? (spec.settleSec ?? monitorDefaults.settleSec) * 1000 : 0);

/** Which of the waiting traces will not be scored, and why. */
function givingUp(monitor: Standing): { cause: Unscored; before: number } {
  const { spec, now, started } = monitor;
  if (!started) return { cause: "stopped", before: now };
  if (budgetLeft(monitor) === 0) return { cause: "budget", before: now };
  return { cause: "backlog", before: now - (spec.maxWaitSec ?? monitorDefaults.maxWaitSec) * 1000 };
}

export function needsTending(monitor: ActiveMonitor): boolean {
  const by = (time: Date | null, limit: number) => time !== null && time.getTime() <= limit;
  return (
    by(monitor.checkAt, monitor.now) ||
    by(monitor.siftAt, quietSince(monitor)) ||
    by(monitor.waitingSince, givingUp(monitor).before)
  );
}

/** All of a monitor's work but the scoring. Any process may do it. True if more is left to do. */
export async function tendMonitor(engine: Engine, key: MonitorKey): Promise<boolean> {
  const done = await changeMonitor(engine, key, async (change) => {
    const { monitor } = change;
    const standing = () => ({ ...monitor, started: monitor.plan !== null });
    const { full, stale } = await sift(change, quietSince(standing()));

    const { cause, before } = givingUp(standing());
    const limit = tracesPerChange;
    const dropped = await dropWaitingTraces(change.engine.db, monitor, { before, limit });
    for (const trace of dropped) change.sumsOf(trace).counts[cause] += 1;
    if (cause === "budget" && dropped.length > 0) await change.record(alertsOnBudget(monitor));

    // Silence counts only once all that has arrived has been looked at.
    const due = monitor.checkAt && monitor.checkAt.getTime() <= monitor.now;
    if (due && !full && stale.length === 0) await check(change);
    return { more: full || dropped.length === limit, stale };
  });
  if (done?.stale.length)
    await refreshSummaries(engine.db, { workspaceId: key.workspaceId, ids: done.stale });
  return done?.more ?? false;
}

/** Counts the traces that have gone quiet, and keeps the sampled ones for the workers. */
async function sift(change: MonitorChange, quiet: number) {
  const { monitor } = change;
  const { db } = change.engine;
  const { sample = monitorDefaults.sample, splitBy = monitorDefaults.splitBy } = monitor.spec;
  const attributes = [...new Set(splitBy)];
  const traces = await unsiftedTraces(db, monitor, {
    quietSince: quiet,
    attributes,
    limit: tracesPerChange,
  });
  const kept: Sifted[] = [];
  const done: string[] = [];
  const stale: string[] = [];
  for (const trace of traces) {
    const { traceId, receivedAt } = trace;
    if (!receivedAt || !monitor.plan) done.push(traceId);
    else if (receivedAt.getTime() > quiet) kept.push({ traceId, dueAt: receivedAt });
    else if (trace.stale) stale.push(traceId);
    else if (!trace.matches) done.push(traceId);
    else {
      const groups = attributes.map((name, at) => groupOf(monitor, name, trace.values[at] ?? null));
      const sampled = isSampled(traceId, sample);
      const { counts } = change.sumsOf({ arrivedAt: trace.arrivedAt, groups });
      counts.seen += 1;
      counts.sampled += Number(sampled);
      if (sampled) kept.push({ traceId, groups, dueAt: new Date(monitor.now) });
      else done.push(traceId);
      await change.record(alertsOnTrace(monitor, sampled));
    }
  }
  await saveSifted(db, monitor, kept, done);
  return { full: traces.length === tracesPerChange, stale };
}

async function check(change: MonitorChange): Promise<void> {
  const { monitor } = change;
  await change.record(alertsOnTime(monitor));
  // Also here, as the notice of a tag's move may have found no process running.
  await followTags(change);
  const kept = Object.entries(monitorRanges).map(([range, { stepSec }]) => ({
    width: stepSec,
    from: new Date(stepsOf(range as MonitorRange, monitor.now)[0] ?? 0),
  }));
  await pruneBuckets(change.engine.db, monitor, kept);
  monitor.checkAt = null;
}
