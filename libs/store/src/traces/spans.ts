import type { Span } from "@scorecast/core";
import type { Db } from "../db/db.ts";

/** Of these traces. */
export async function readSpans(
  db: Db,
  workspaceId: string,
  ...traceIds: string[]
): Promise<Span[]> {
  if (traceIds.length === 0) return [];
  // With `offset`, each is looked up by the key, whatever the statistics of a young table say.
  const rows = await db.query<{ data: string }>(
    `select data from unnest($2::text[]) as wanted (id) cross join lateral (
       select data from trace_spans where workspace_id = $1 and trace_id = wanted.id offset 0) as stored`,
    [workspaceId, traceIds],
  );
  return rows.map(({ data }) => JSON.parse(data) as Span);
}

/** The stored copies of `spans`. */
export async function readSameSpans(
  db: Db,
  workspaceId: string,
  spans: readonly Span[],
): Promise<Span[]> {
  const rows = await db.query<{ data: string }>(
    `select data from unnest($2::text[], $3::text[]) as wanted (trace_id, span_id)
     cross join lateral (
       select data from trace_spans
       where workspace_id = $1 and trace_id = wanted.trace_id and span_id = wanted.span_id
       limit 1) as stored`,
    [workspaceId, spans.map(({ traceId }) => traceId), spans.map(({ spanId }) => spanId)],
  );
  return rows.map(({ data }) => JSON.parse(data) as Span);
}

/** Each takes the place of a stored span with its id. */
export async function saveSpans(
  tx: Db,
  workspaceId: string,
  spans: readonly Span[],
): Promise<void> {
  await tx.query(
    `insert into trace_spans (workspace_id, trace_id, span_id, data)
     select $1, * from unnest($2::text[], $3::text[], $4::text[])
     on conflict (workspace_id, trace_id, span_id) do update set data = excluded.data`,
    [
      workspaceId,
      spans.map(({ traceId }) => traceId),
      spans.map(({ spanId }) => spanId),
      spans.map((span) => JSON.stringify(span)),
    ],
  );
}
