import type { TraceFacets } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableJson, storableText } from "../db/storable.ts";

export interface TraceSummary extends TraceSize, TraceFacets {
  name: string;
  service: string | null;
  startedAt: Date;
  durationMs: number;
  /** The start of each, or null where the spans record none. */
  task: string | null;
  output: string | null;
  inputTokens: number;
  outputTokens: number;
  toolCalls: number;
}

export interface TraceSize {
  id: string;
  spanCount: number;
  /** Of its spans, as JSON. */
  bytes: number;
}

// A trace that release 0.1.0 stored has no size of its own.
export const traceBytes = `coalesce(bytes, (select sum(octet_length(data))::int from trace_spans
  where workspace_id = traces.workspace_id and trace_id = traces.id), 0)`;

/** Creates the rows that are missing and locks them all, in one order for every writer. */
export function lockTraces(
  tx: Db,
  workspaceId: string,
  ids: readonly string[],
): Promise<TraceSize[]> {
  return tx.query(
    `insert into traces (workspace_id, id, bytes, stale)
     select $1, id, 0, false from unnest($2::text[]) as id order by id
     on conflict (workspace_id, id) do update set received_at = now()
     returning id, span_count as "spanCount", ${traceBytes} as bytes`,
    [workspaceId, ids],
  );
}

/** Their summaries are stale from then on, until they are saved again. */
export async function saveTraceSizes(
  tx: Db,
  workspaceId: string,
  sizes: readonly TraceSize[],
): Promise<void> {
  await tx.query(
    `update traces set span_count = "spanCount", bytes = given.bytes, stale = true
     from json_to_recordset($3) as given (id text, "spanCount" int, bytes int)
     where workspace_id = $1 and traces.id = any($2) and traces.id = given.id`,
    [workspaceId, sizes.map(({ id }) => id), JSON.stringify(sizes)],
  );
}

export interface StaleTraceFilter {
  /** Left out: in every workspace. */
  workspaceId?: string | undefined;
  ids?: readonly string[] | undefined;
  /** No span has arrived for this long. */
  quietMs?: number | undefined;
}

/** The newest first. */
export function staleTraces(
  db: Db,
  { workspaceId, ids, quietMs }: StaleTraceFilter,
  limit: number,
): Promise<{ workspaceId: string; id: string }[]> {
  return db.query(
    `select workspace_id as "workspaceId", id from traces
     where stale and ($1::text is null or workspace_id = $1) and ($2::text[] is null or id = any($2))
       and ($3::float8 is null or received_at < now() - $3 * interval '1 millisecond')
     order by workspace_id, started_at desc limit $4`,
    [workspaceId, ids?.map(storableText), quietMs, limit],
  );
}

export async function countUnindexedTraces(db: Db, workspaceId: string): Promise<number> {
  const [row] = await db.query<{ count: number }>(
    "select count(*)::int from traces where workspace_id = $1 and stale and words is null",
    [workspaceId],
  );
  return row?.count ?? 0;
}

/** False if another has brought it up to date, or deleted it. */
export async function lockStaleTrace(tx: Db, workspaceId: string, id: string): Promise<boolean> {
  const rows = await tx.query(
    "select from traces where workspace_id = $1 and id = $2 and stale for update",
    [workspaceId, id],
  );
  return rows.length > 0;
}

export async function saveTraceSummaries(
  tx: Db,
  workspaceId: string,
  summaries: readonly TraceSummary[],
): Promise<void> {
  await tx.query(
    `update traces
     set name = given.name, service = given.service, started_at = "startedAt",
       duration_ms = "durationMs", task = given.task, output = given.output,
       input_tokens = "inputTokens", output_tokens = "outputTokens", tool_calls = "toolCalls",
       error = given.error, user_id = "userId", session_id = "sessionId",
       attributes = given.attributes, words = given.words,
       span_count = "spanCount", bytes = given.bytes, stale = false
     from json_to_recordset($3) as given (id text, name text, service text, "startedAt" timestamptz,
       "durationMs" float8, task text, output text, "inputTokens" int, "outputTokens" int,
       "toolCalls" int, error text, "userId" text, "sessionId" text, attributes jsonb, words text,
       "spanCount" int, bytes int)
     where workspace_id = $1 and traces.id = any($2) and traces.id = given.id`,
    [workspaceId, summaries.map(({ id }) => id), storableJson(summaries)],
  );
}

/** Answers with how many there were. */
export async function deleteTraceRows(
  db: Db,
  workspaceId: string,
  ids: readonly string[],
): Promise<number> {
  const deleted = await db.query(
    "delete from traces where workspace_id = $1 and id = any($2) returning 1",
    [workspaceId, ids.map(storableText)],
  );
  return deleted.length;
}

/** Across workspaces, by when their last span arrived, and a few at a time. */
export async function deleteTracesOlderThan(
  db: Db,
  days: number,
  stopped?: AbortSignal,
): Promise<void> {
  let deleted: unknown[];
  do {
    deleted = await db.query(
      `delete from traces where (workspace_id, id) in (
         select workspace_id, id from traces where received_at < now() - $1 * interval '1 day'
         limit 200 for update skip locked)
       returning 1`,
      [days],
    );
  } while (deleted.length > 0 && !stopped?.aborted);
}
