import type { MetricPlan, MonitorContent, MonitorPlan, MonitorState } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableJson, storableText } from "../db/storable.ts";

export interface MonitorKey {
  workspaceId: string;
  name: string;
}

/** What starting a monitor fixes. */
export interface MonitorSetup {
  ref: string;
  version: string;
  spec: MonitorContent;
  /** Null while it is stopped. */
  plan: MonitorPlan | null;
  runtime: string;
  /** What it scores with, such as `judge quality@1.2.0`. */
  versions: string[];
  /** Those of its plan, then those that only its earlier plans had. */
  metrics: MetricPlan[];
  warnings: string[];
  startedAt: Date;
}

export interface MonitorRow extends MonitorKey, MonitorSetup {
  state: MonitorState;
  seq: number;
  /** When time alone may next change something. */
  checkAt: Date | null;
  /** The database's clock when this was read. */
  now: number;
}

/** The condition for the rows of one monitor, whose key is `$1` and `$2`. */
export const ofMonitor = "workspace_id = $1 and monitor = $2";

const now = "floor(extract(epoch from clock_timestamp()) * 1000)::float8 as now";
const columns = `workspace_id as "workspaceId", name, ref, version, spec, plan, runtime, versions,
  metrics, warnings, started_at as "startedAt", state, seq::float8, check_at as "checkAt", ${now}`;

/** By name. Without `names`, all of the workspace's. */
export function findMonitors(
  db: Db,
  workspaceId: string,
  names?: readonly string[],
): Promise<MonitorRow[]> {
  return db.query(
    `select ${columns} from monitors
     where workspace_id = $1 and ($2::text[] is null or name = any($2)) order by name`,
    [workspaceId, names?.map(storableText)],
  );
}

export async function lockMonitor(tx: Db, key: MonitorKey): Promise<MonitorRow | undefined> {
  const rows = await tx.query<MonitorRow>(
    `select ${columns} from monitors where workspace_id = $1 and name = $2 for no key update`,
    [key.workspaceId, storableText(key.name)],
  );
  return rows[0];
}

/** A stopped one, unless there is one of that name. */
export async function ensureMonitor(tx: Db, row: MonitorRow): Promise<void> {
  await tx.query(
    `insert into monitors (workspace_id, name, ref, version, spec, runtime, versions, metrics, warnings, state)
     values ($1, $2, $2, $3, $4, $5, '[]', '[]', '[]', $6) on conflict do nothing`,
    [
      row.workspaceId,
      row.name,
      row.version,
      storableJson(row.spec),
      row.runtime,
      storableJson(row.state),
    ],
  );
}

export async function saveMonitorSetup(tx: Db, row: MonitorRow): Promise<void> {
  await tx.query(
    `update monitors set ref = $3, version = $4, runtime = $5, started_at = $6, plan = $7,
       spec = $8, versions = $9, metrics = $10, warnings = $11
     where workspace_id = $1 and name = $2`,
    [
      ...[row.workspaceId, row.name, row.ref, row.version, row.runtime, row.startedAt],
      row.plan && storableJson(row.plan),
      ...[row.spec, row.versions, row.metrics, row.warnings].map(storableJson),
    ],
  );
}

export async function saveMonitorState(tx: Db, row: MonitorRow): Promise<void> {
  await tx.query(
    "update monitors set state = $3, seq = $4, check_at = $5 where workspace_id = $1 and name = $2",
    [row.workspaceId, row.name, storableJson(row.state), row.seq, row.checkAt],
  );
}

/** Its buckets and events go with it. */
export async function deleteMonitorRow(tx: Db, { workspaceId, name }: MonitorKey): Promise<void> {
  await tx.query(
    `with waiting as (delete from monitor_queue where ${ofMonitor})
     delete from monitors where workspace_id = $1 and name = $2`,
    [workspaceId, name],
  );
}

const firstDue = (sampled: boolean) => `(select due_at from monitor_queue
  where workspace_id = monitors.workspace_id and monitor = monitors.name and sampled = ${sampled}
  order by due_at limit 1)`;

export interface ActiveMonitor
  extends MonitorKey,
    Pick<MonitorRow, "spec" | "state" | "checkAt" | "now"> {
  started: boolean;
  /** When its next trace may have gone quiet. */
  siftAt: Date | null;
  /** Since when its oldest sampled trace has waited. */
  waitingSince: Date | null;
}

/** Across workspaces: those that are started, or still have traces waiting. */
export function activeMonitors(db: Db): Promise<ActiveMonitor[]> {
  return db.query(
    `select * from (
       select workspace_id as "workspaceId", name, spec, state, check_at as "checkAt", ${now},
         plan is not null as started, ${firstDue(false)} as "siftAt", ${firstDue(true)} as "waitingSince"
       from monitors) as each
     where started or "siftAt" is not null or "waitingSince" is not null`,
  );
}

/** Across workspaces: the started monitors of a runtime that have sampled traces waiting. */
export function monitorsWithWork(db: Db, runtime: string): Promise<MonitorRow[]> {
  return db.query(
    `select ${columns} from monitors
     where plan is not null and runtime = $1 and ${firstDue(true)} is not null`,
    [runtime],
  );
}
