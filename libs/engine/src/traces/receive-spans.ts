import { limits, type Span, SpanTree, spansByTrace, traceToObservation } from "@scorecast/core";
import {
  type Db,
  lockTraces,
  readSpans,
  saveSpans,
  saveTraceSummaries,
  type TraceSummary,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";

/** How much of a task and an output the list of traces shows and searches. */
export const tracePreviewLength = 2000;

// Small enough that other users of the embedded database's one session never wait long.
const tracesPerCommit = 50;

export interface RejectedSpans {
  count: number;
  reason: string;
}

type Arrival = [traceId: string, spans: Span[]];

/**
 * Adds spans to their traces. Any order of arrival, and any repeat, ends in the same traces, so a
 * sender may simply try again.
 */
export async function receiveSpans(
  { db }: Engine,
  actor: Actor,
  spans: readonly Span[],
): Promise<RejectedSpans[]> {
  requireRole(actor, "member");
  const rejected: RejectedSpans[] = [];
  const arrivals = [...spansByTrace(spans)].filter(([id, received]) => {
    const reason = /^0+$/.test(id)
      ? "A trace id cannot be all zeros."
      : pastLimit(id, new SpanTree(received).spans);
    if (reason) rejected.push({ count: received.length, reason });
    return !reason;
  });
  for (let at = 0; at < arrivals.length; at += tracesPerCommit) {
    const some = arrivals.slice(at, at + tracesPerCommit);
    rejected.push(...(await db.transaction((tx) => merge(tx, actor.workspaceId, some))));
  }
  return rejected;
}

async function merge(tx: Db, workspaceId: string, arrivals: Arrival[]): Promise<RejectedSpans[]> {
  const known = await lockTraces(
    tx,
    workspaceId,
    arrivals.map(([id]) => id),
  );
  const rejected: RejectedSpans[] = [];
  const changed: Span[] = [];
  const summaries: TraceSummary[] = [];
  for (const [id, received] of arrivals) {
    const stored = new Set(known.has(id) ? await readSpans(tx, workspaceId, id) : []);
    const { spans } = new SpanTree([...stored, ...received]);
    const fresh = spans.filter((span) => !stored.has(span));
    if (fresh.length === 0) continue;
    const reason = stored.size > 0 && pastLimit(id, spans);
    if (reason) {
      rejected.push({ count: fresh.length, reason });
      continue;
    }
    changed.push(...fresh);
    summaries.push(summarize(id, spans));
  }
  if (changed.length > 0) {
    await saveSpans(tx, workspaceId, changed);
    await saveTraceSummaries(tx, workspaceId, summaries);
  }
  return rejected;
}

function pastLimit(id: string, spans: readonly Span[]): string | undefined {
  const { traceSpans, traceBytes } = limits;
  if (spans.length <= traceSpans && Buffer.byteLength(JSON.stringify(spans)) <= traceBytes)
    return undefined;
  return `The trace ${id} would pass the limit of ${traceSpans.toLocaleString("en")} spans and ${traceBytes / 2 ** 20} MiB. Start a new trace for each task.`;
}

function summarize(id: string, spans: readonly Span[]): TraceSummary {
  const { task, observation, ...trace } = traceToObservation(spans);
  const start = (text: string | null | undefined) => text?.slice(0, tracePreviewLength) || null;
  const integer = (count: number) => Math.min(Math.round(count), 2 ** 31 - 1);
  return {
    id,
    name: start(trace.name) ?? "",
    service: start(trace.service),
    startedAt: new Date(trace.startedAt),
    durationMs: observation.durationMs ?? 0,
    task: start(task),
    output: start(observation.output),
    inputTokens: integer(trace.inputTokens),
    outputTokens: integer(trace.outputTokens),
    toolCalls: trace.toolCalls,
    spanCount: spans.length,
  };
}
