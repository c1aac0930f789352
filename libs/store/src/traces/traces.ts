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
  spanCount: number;
}

export interface TraceRow extends TraceSummary {
  workspaceId: string;
}

export type TracePosition = Pick<TraceRow, "startedAt" | "id">;

const columns = `workspace_id as "workspaceId", id, name, service, started_at as "startedAt",
  duration_ms as "durationMs", task, output, input_tokens as "inputTokens",
  output_tokens as "outputTokens", tool_calls as "toolCalls", span_count as "spanCount"`;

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

/**
 * Creates the rows that are missing and locks them all, in one order for every writer.
 * Answers with the ids of those that already have spans.
 */
export async function lockTraces(
  tx: Db,
  workspaceId: string,
  ids: readonly string[],
): Promise<Set<string>> {
  const rows = await tx.query<{ id: string; known: boolean }>(
    `insert into traces (workspace_id, id) select $1, id from unnest($2::text[]) as id order by id
     on conflict (workspace_id, id) do update set received_at = now()
     returning id, span_count > 0 as known`,
    [workspaceId, ids],
  );
  return new Set(rows.filter(({ known }) => known).map(({ id }) => id));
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
       span_count = "spanCount"
     from json_to_recordset($3) as given (id text, name text, service text, "startedAt" timestamptz,
       "durationMs" float8, task text, output text, "inputTokens" int, "outputTokens" int,
       "toolCalls" int, "spanCount" int)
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
