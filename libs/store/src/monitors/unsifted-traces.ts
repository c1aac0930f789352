import type { Db } from "../db/db.ts";
import { storableJson, storableText } from "../db/storable.ts";
import { type MonitorKey, type MonitorRow, ofMonitor } from "./monitors.ts";

/** Shows new traces to each started monitor. It takes no lock that scoring holds. */
export async function queueForMonitors(
  tx: Db,
  workspaceId: string,
  traceIds: readonly string[],
): Promise<void> {
  if (traceIds.length === 0) return;
  await tx.query(
    `insert into monitor_queue (workspace_id, monitor, trace_id)
     select workspace_id, name, id from monitors, unnest($2::text[]) as id
     where workspace_id = $1 and plan is not null
     on conflict do nothing`,
    [workspaceId, traceIds],
  );
}

export interface UnsiftedTrace {
  traceId: string;
  arrivedAt: Date;
  /** When its last span came. Null if it has been deleted. */
  receivedAt: Date | null;
  /** Its summary, and so the two fields below, lack its latest spans. */
  stale: boolean | null;
  matches: boolean | null;
  /** For each attribute that was asked for. */
  values: (string | null)[];
}

/** The oldest that have not been heard of since `quietSince`, as far as the queue knows. */
export function unsiftedTraces(
  tx: Db,
  { workspaceId, name, spec: { filter = {} } }: MonitorRow,
  want: { quietSince: number; attributes: readonly string[]; limit: number },
): Promise<UnsiftedTrace[]> {
  const wanted = Object.entries(filter.attributes ?? {}).map(([key, value]) => [key, [value]]);
  return tx.query(
    `select trace_id as "traceId", arrived_at as "arrivedAt", received_at as "receivedAt", stale,
       ($5::text is null or service = $5) and ($6::text is null or name = $6) and attributes @> $7 as matches,
       array(select left(attributes -> key ->> 0, 200)
             from unnest($8::text[]) with ordinality as wanted (key, place) order by place) as values
     from (select trace_id, arrived_at from monitor_queue
           where ${ofMonitor} and not sampled and due_at <= $3 order by due_at limit $4) as queued
     left join lateral (
       select * from traces where workspace_id = $1 and id = queued.trace_id limit 1) as trace on true`,
    [
      ...[workspaceId, name, new Date(want.quietSince), want.limit, filter.service, filter.name],
      storableJson(Object.fromEntries(wanted)),
      want.attributes.map(storableText),
    ],
  );
}

export interface Sifted {
  traceId: string;
  /** For one that is not quiet yet, when it was last heard of. For a sampled one, now. */
  dueAt: Date;
  /** Set for a sampled one. */
  groups?: unknown;
}

/** Traces that are not `kept` leave the queue. */
export async function saveSifted(
  tx: Db,
  { workspaceId, name }: MonitorKey,
  kept: readonly Sifted[],
  done: readonly string[],
): Promise<void> {
  if (kept.length + done.length === 0) return;
  await tx.query(
    `with done as (delete from monitor_queue where ${ofMonitor} and trace_id = any($3))
     update monitor_queue set due_at = "dueAt", groups = kept.groups, sampled = kept.groups is not null
     from json_to_recordset($5) as kept ("traceId" text, "dueAt" timestamptz, groups json)
     where ${ofMonitor} and trace_id = any($4) and trace_id = "traceId" collate "C"`,
    [workspaceId, name, done, kept.map(({ traceId }) => traceId), storableJson(kept)],
  );
}
