import type { AlertEvidence, AlertSubject } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableJson } from "../db/storable.ts";
import { type MonitorKey, ofMonitor } from "./monitors.ts";

export const monitorEventKinds = ["STARTED", "STOPPED", "CHANGED", "ALERT", "RECOVERED"] as const;

export interface NewMonitorEvent {
  kind: (typeof monitorEventKinds)[number];
  subject?: AlertSubject | null | undefined;
  message: string;
  evidence?: AlertEvidence | null | undefined;
}

export interface MonitorEventRow extends NewMonitorEvent {
  seq: number;
  at: Date;
  /** For an alert: when it recovered, or its monitor stopped. */
  endedAt: Date | null;
}

export async function insertMonitorEvent(
  tx: Db,
  { workspaceId, name }: MonitorKey,
  event: Omit<MonitorEventRow, "endedAt">,
): Promise<void> {
  await tx.query(
    `insert into monitor_events (workspace_id, monitor, seq, kind, subject, message, evidence, at)
     select $1, $2, * from json_to_record($3)
       as given (seq bigint, kind text, subject text, message text, evidence json, at timestamptz)`,
    [workspaceId, name, storableJson(event)],
  );
}

export async function endAlerts(
  tx: Db,
  { workspaceId, name }: MonitorKey,
  subjects: readonly AlertSubject[],
  at: Date,
): Promise<void> {
  await tx.query(
    `update monitor_events set ended_at = $4
     where ${ofMonitor} and kind = 'ALERT' and subject = any($3) and ended_at is null`,
    [workspaceId, name, subjects, at],
  );
}

export interface MonitorEventFilter {
  kind?: NewMonitorEvent["kind"];
  /** Only alerts that have not ended. */
  firing?: boolean;
  since?: Date;
  /** By number: above the first, and up to the second. */
  between?: [number, number];
  limit: number;
}

/** Newest first. */
export function readMonitorEvents(
  db: Db,
  { workspaceId, name }: MonitorKey,
  { kind, firing = false, since, between, limit }: MonitorEventFilter,
): Promise<MonitorEventRow[]> {
  return db.query(
    `select seq::float8, kind, subject, message, evidence, at, ended_at as "endedAt"
     from monitor_events as event
     where ${ofMonitor} and ($3::text is null or kind = $3) and at >= $4 and seq > $5 and seq <= $6
       and (not $7 or (kind = 'ALERT' and ended_at is null))
     order by event.seq desc limit $8`,
    [
      workspaceId,
      name,
      kind,
      since ?? "-infinity",
      ...(between ?? [0, Number.MAX_SAFE_INTEGER]),
      firing,
      limit,
    ],
  );
}
