import { addSums, type MonitorSums } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableJson, storableText } from "../db/storable.ts";
import { type MonitorKey, ofMonitor } from "./monitors.ts";

export interface Bucket {
  /** In seconds. 0 is all of time. */
  width: number;
  /** Empty for all traces. */
  attribute: string;
  start: Date;
  value: string;
  sums: MonitorSums;
}

/** Call it with the monitor locked. Each bucket comes once, and is changed. */
export async function addToBuckets(
  tx: Db,
  { workspaceId, name }: MonitorKey,
  added: readonly Bucket[],
): Promise<void> {
  if (added.length === 0) return;
  const stored = await tx.query<{ sums: MonitorSums | null }>(
    `select (select sums from monitor_buckets where ${ofMonitor} and width = wanted.width
         and attribute = wanted.attribute and start = wanted.start and value = wanted.value)
     from rows from (json_to_recordset($3) as (width int, attribute text, start timestamptz, value text))
       with ordinality as wanted order by ordinality`,
    [workspaceId, name, storableJson(added.map(({ sums: _, ...key }) => key))],
  );
  const buckets = added.map((bucket, index) => {
    const before = stored[index]?.sums;
    return before ? { ...bucket, sums: addSums(before, bucket.sums) } : bucket;
  });
  await tx.query(
    `insert into monitor_buckets (workspace_id, monitor, width, attribute, start, value, sums)
     select $1, $2, * from json_to_recordset($3)
       as given (width int, attribute text, start timestamptz, value text, sums json)
     on conflict (workspace_id, monitor, width, attribute, start, value) do update set sums = excluded.sums`,
    [workspaceId, name, storableJson(buckets)],
  );
}

export function readBuckets(
  db: Db,
  { workspaceId, name }: MonitorKey,
  { width, attribute, from }: { width: number; attribute: string; from: number },
): Promise<Bucket[]> {
  return db.query(
    `select width, attribute, start, value, sums from monitor_buckets
     where ${ofMonitor} and width = $3 and attribute = $4 and start >= $5 order by start`,
    [workspaceId, name, width, storableText(attribute), new Date(from)],
  );
}

/** For each width, drops the buckets that start before its `from`. */
export async function pruneBuckets(
  tx: Db,
  { workspaceId, name }: MonitorKey,
  kept: readonly { width: number; from: Date }[],
): Promise<void> {
  await tx.query(
    `delete from monitor_buckets using json_to_recordset($3) as kept (width int, "from" timestamptz)
     where ${ofMonitor} and monitor_buckets.width = kept.width and start < "from"`,
    [workspaceId, name, JSON.stringify(kept)],
  );
}
