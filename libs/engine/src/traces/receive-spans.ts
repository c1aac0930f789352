import { limits, type Span, SpanTree, spansByTrace } from "@scorecast/core";
import {
  type Db,
  lockTraces,
  queueForMonitors,
  readSameSpans,
  readSpans,
  saveSpans,
  saveTraceSizes,
  saveTraceSummaries,
  type TraceSize,
  type TraceSummary,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { bytesOf, summarize } from "./trace-summaries.ts";

/** A larger trace is not read again for each span. Its summary waits until it is quiet, or wanted. */
const rereadBytes = 32 * 1024;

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
    const { spans } = new SpanTree(received);
    const reason = /^0+$/.test(id)
      ? "A trace id cannot be all zeros."
      : pastLimit({ id, spanCount: spans.length, bytes: bytesOf(spans) });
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
  const receivedBy = new Map(arrivals);
  const rejected: RejectedSpans[] = [];
  const changed: Span[] = [];
  const sizes: TraceSize[] = [];
  const born: string[] = [];
  const summaries: TraceSummary[] = [];
  const locked = await lockTraces(tx, workspaceId, [...receivedBy.keys()]);
  const begun = locked.filter(({ spanCount, bytes }) => spanCount > 0 && bytes <= rereadBytes);
  const earlier = spansByTrace(await readSpans(tx, workspaceId, ...begun.map(({ id }) => id)));
  for (const before of locked) {
    const { id } = before;
    const received = receivedBy.get(id) ?? [];
    const whole = before.bytes <= rereadBytes;
    const stored = whole
      ? (earlier.get(id) ?? [])
      : await readSameSpans(tx, workspaceId, new SpanTree(received).spans);

    const { spans } = new SpanTree([...stored, ...received]);
    const known = new Set(stored);
    const fresh = spans.filter((span) => !known.has(span));
    if (fresh.length === 0) continue;
    const size = {
      id,
      spanCount: before.spanCount + spans.length - stored.length,
      bytes: before.bytes + bytesOf(spans) - bytesOf(stored),
    };
    const reason = pastLimit(size);
    if (reason) {
      rejected.push({ count: fresh.length, reason });
      continue;
    }
    changed.push(...fresh);
    sizes.push(size);
    if (before.spanCount === 0) born.push(id);
    if (whole) summaries.push(summarize(id, spans));
  }
  if (changed.length > 0) {
    await saveSpans(tx, workspaceId, changed);
    const unsummarised = sizes.filter(({ id }) => !summaries.some((summary) => summary.id === id));
    if (unsummarised.length > 0) await saveTraceSizes(tx, workspaceId, unsummarised);
  }
  if (summaries.length > 0) await saveTraceSummaries(tx, workspaceId, summaries);
  await queueForMonitors(tx, workspaceId, born);
  return rejected;
}

function pastLimit({ id, spanCount, bytes }: TraceSize): string | undefined {
  const { traceSpans, traceBytes } = limits;
  if (spanCount <= traceSpans && bytes <= traceBytes) return undefined;
  return `The trace ${id} would pass the limit of ${traceSpans.toLocaleString("en")} spans and ${traceBytes / 2 ** 20} MiB. Start a new trace for each task.`;
}
