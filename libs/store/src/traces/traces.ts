import type { Db } from "../db/db.ts";
import { containing, storableJson, storableText } from "../db/storable.ts";

export interface TraceSummary {
  id: string;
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

export interface TraceRow extends TraceSummary, TraceSize {
  workspaceId: string;
}

export type TracePosition = Pick<TraceRow, "startedAt" | "id">;

// A trace that release 0.1.0 stored has no size of its own.
const bytes = `coalesce(bytes, (select sum(octet_length(data))::int from trace_spans
  where workspace_id = traces.workspace_id and trace_id = traces.id), 0)`;

const columns = `workspace_id as "workspaceId", id, name, service, started_at as "startedAt",
  duration_ms as "durationMs", task, output, input_tokens as "inputTokens",
  output_tokens as "outputTokens", tool_calls as "toolCalls", span_count as "spanCount",
  ${bytes} as bytes`;

/** Newest first. `search` looks in the id, name and service, and the start of the task and output. */
export function pageTraces(
  db: Db,
  workspaceId: string,
  page: { limit: number; after: TracePosition | undefined; search: string | null | undefined },
): Promise<TraceRow[]> {
  const { limit, after, search } = page;
  return db.query(
    `select ${columns} from traces
     where workspace_id = $1 and (started_at, id) < ($2, $3)
       and ($4::text is null or concat_ws(e'\\n', id, name, service, task, output) ilike $4)
     order by started_at desc, id desc limit $5`,
    [
      workspaceId,
      after?.startedAt ?? "infinity",
      after?.id ?? "",
      search ? containing(search) : null,
      limit,
    ],
  );
}

export function findTraces(
  db: Db,
  workspaceId: string,
  ids: readonly string[],
): Promise<TraceRow[]> {
  return db.query(`select ${columns} from traces where workspace_id = $1 and id = any($2)`, [
    workspaceId,
    ids.map(storableText),
  ]);
}

/** Creates the rows that are missing and locks them all, in one order for every writer. */
export function lockTraces(
  tx: Db,
  workspaceId: string,
  ids: readonly string[],
): Promise<TraceSize[]> {
  return tx.query(
    `insert into traces (workspace_id, id, bytes)
     select $1, id, 0 from unnest($2::text[]) as id order by id
     on conflict (workspace_id, id) do update set received_at = now()
     returning id, span_count as "spanCount", ${bytes} as bytes`,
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

export function staleTraces(
  db: Db,
  { workspaceId, ids, quietMs }: StaleTraceFilter,
): Promise<{ workspaceId: string; id: string }[]> {
  return db.query(
    `select workspace_id as "workspaceId", id from traces
     where stale and ($1::text is null or workspace_id = $1) and ($2::text[] is null or id = any($2))
       and ($3::float8 is null or received_at < now() - $3 * interval '1 millisecond')`,
    [workspaceId, ids?.map(storableText), quietMs],
  );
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
       input_tokens = "inputTokens", output_tokens = "outputTokens", tool_calls = "toolCalls", stale = false
     from json_to_recordset($3) as given (id text, name text, service text, "startedAt" timestamptz,
       "durationMs" float8, task text, output text, "inputTokens" int, "outputTokens" int,
       "toolCalls" int)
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
