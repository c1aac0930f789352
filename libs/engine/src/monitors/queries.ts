import {
  budgetLeft,
  budgetNotice,
  didYouMean,
  EntryNotFound,
  newMonitorState,
} from "@scorecast/core";
import {
  findMonitors,
  listWorkers,
  type MonitorEventFilter,
  type MonitorRow,
  newestFailures,
  readMonitorEvents,
  type VersionRow,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { pageSize } from "../paginate.ts";
import { findEntries, isLive, latestOf } from "../registry/entry.ts";
import { runtimeOf } from "./pin-monitor.ts";

/** How a registered monitor looks until it is started. */
export function neverStarted(workspaceId: string, entry: VersionRow<"monitor">): MonitorRow {
  const { name, version, content: spec } = entry;
  const now = Date.now();
  return {
    ...{ workspaceId, name, ref: name, version, spec, runtime: runtimeOf(spec) },
    ...{ plan: null, versions: [], metrics: [], warnings: [], startedAt: new Date(now) },
    ...{ state: newMonitorState(now), seq: 0, checkAt: null, now },
  };
}

/** By name: those that are registered, and those that have run. Without `ids`, all of them. */
export async function getMonitors(
  { db }: Engine,
  actor: Actor,
  ids?: readonly string[],
): Promise<MonitorRow[]> {
  requireRole(actor, "viewer");
  const { workspaceId } = actor;
  const monitors = await findMonitors(db, workspaceId, ids);
  const unknown = ids?.filter((id) => !monitors.some(({ name }) => name === id));
  if (unknown?.length === 0) return monitors;
  for (const entry of (await findEntries(db, workspaceId, "monitor", unknown)).values()) {
    const version = latestOf(entry) ?? entry.versions.find(isLive);
    if (version && !monitors.some(({ name }) => name === entry.name))
      monitors.push(neverStarted(workspaceId, version));
  }
  return monitors.sort((a, b) => (a.name < b.name ? -1 : 1));
}

export async function requireMonitor(engine: Engine, actor: Actor, id: string) {
  const [monitor] = await getMonitors(engine, actor, [id]);
  if (monitor) return monitor;
  const known = (await getMonitors(engine, actor)).map(({ name }) => name);
  const remedy = didYouMean(id, known) || " Register it first, or correct the id.";
  throw new EntryNotFound(`There is no monitor "${id.slice(0, 200)}".${remedy}`, "id");
}

// Those below rely on the monitor's having been found for the actor.

/** What keeps a started monitor from scoring just now. */
export async function monitorNotice({ db }: Engine, monitor: MonitorRow): Promise<string | null> {
  const { plan, runtime, state } = monitor;
  if (!plan) return null;
  if (budgetLeft(monitor) === 0) return budgetNotice(monitor);
  if ((await listWorkers(db)).some((worker) => worker.runtime === runtime)) return state.waiting;
  const command = runtime === "default" ? "serve" : `worker --runtime ${runtime}`;
  return `No worker is running on the runtime "${runtime}", so nothing is scored. Start one with: scorecast ${command}`;
}

export function monitorEvents({ db }: Engine, monitor: MonitorRow, filter: MonitorEventFilter) {
  return readMonitorEvents(db, monitor, { ...filter, limit: pageSize(filter.limit) });
}

export function monitorFailures({ db }: Engine, monitor: MonitorRow, first: number) {
  return newestFailures(db, monitor, pageSize(first));
}
