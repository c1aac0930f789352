import type { CaseVerdict, MetricPlan, Score, TraceAttributes } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableText } from "../db/storable.ts";
import { filterSql, type TraceFilter } from "./trace-filter.ts";
import { type TraceSummary, traceBytes } from "./traces.ts";

export interface TraceRow extends Omit<TraceSummary, "attributes" | "words"> {
  workspaceId: string;
}

export type TracePosition = Pick<TraceRow, "startedAt" | "id">;

const columns = `workspace_id as "workspaceId", id, name, service, started_at as "startedAt",
  duration_ms as "durationMs", task, output, input_tokens as "inputTokens",
  output_tokens as "outputTokens", tool_calls as "toolCalls", span_count as "spanCount",
  error, user_id as "userId", session_id as "sessionId", ${traceBytes} as bytes`;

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

/** A part of the list of traces: those after one position, up to and with another. */
export interface TraceStretch {
  oldestFirst?: boolean | undefined;
  after?: TracePosition | undefined;
  through?: TracePosition | undefined;
}

function listSql(workspaceId: string, filter: TraceFilter, stretch: TraceStretch) {
  const params: unknown[] = [workspaceId];
  const bound = (sign: string, at: TracePosition | undefined) =>
    at
      ? `and (started_at, id) ${sign} ($${params.push(at.startedAt)}, $${params.push(at.id)})`
      : "";
  const [past, upTo, direction] = stretch.oldestFirst ? [">", "<=", "asc"] : ["<", ">=", "desc"];
  const order = `order by started_at ${direction}, id ${direction}`;
  const list = `from traces where workspace_id = $1 and ${filterSql(filter, params)}
    ${bound(past, stretch.after)} ${bound(upTo, stretch.through)}`;
  return { list, order, params };
}

export function pageTraces(
  db: Db,
  workspaceId: string,
  filter: TraceFilter,
  page: TraceStretch & { limit: number },
): Promise<TraceRow[]> {
  const { list, order, params } = listSql(workspaceId, filter, page);
  return db.query(`select ${columns} ${list} ${order} limit $${params.push(page.limit)}`, params);
}

/** The trace with which the stretch reaches `most` traces or bytes. Undefined if it ends first. */
export async function stretchEnd(
  db: Db,
  workspaceId: string,
  filter: TraceFilter,
  stretch: TraceStretch,
  most: { traces: number; bytes: number },
): Promise<TracePosition | undefined> {
  const { list, order, params } = listSql(workspaceId, filter, stretch);
  const [end] = await db.query<TracePosition>(
    `select started_at as "startedAt", id from (
       select started_at, id, sum(bytes) over passed as bytes, row_number() over passed as traces
       ${list} window passed as (${order} rows unbounded preceding)) as sums
     where traces >= $${params.push(most.traces)} or bytes >= $${params.push(most.bytes)}
     ${order} limit 1`,
    params,
  );
  return end;
}

export function readTraceAttributes(
  db: Db,
  workspaceId: string,
  ids: readonly string[],
): Promise<{ id: string; attributes: TraceAttributes }[]> {
  return db.query("select id, attributes from traces where workspace_id = $1 and id = any($2)", [
    workspaceId,
    ids,
  ]);
}

/** What one monitor made of one trace. */
export interface TraceScoring {
  traceId: string;
  monitor: string;
  verdict: CaseVerdict;
  scores: Score[];
  versions: string[];
  scoredAt: Date;
  /** Of the monitor as it is now. */
  metrics: MetricPlan[];
}

export function readTraceScorings(
  db: Db,
  workspaceId: string,
  ids: readonly string[],
): Promise<TraceScoring[]> {
  return db.query(
    `select trace_id as "traceId", monitor, verdict, scores, s.versions, scored_at as "scoredAt",
       coalesce(m.metrics, '[]') as metrics
     from trace_scores s left join monitors m on (m.workspace_id, m.name) = (s.workspace_id, monitor)
     where s.workspace_id = $1 and trace_id = any($2) order by monitor`,
    [workspaceId, ids],
  );
}
