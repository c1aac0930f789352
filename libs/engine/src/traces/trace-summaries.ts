import { type Span, traceFacets, traceToObservation } from "@scorecast/core";
import {
  type Db,
  lockStaleTrace,
  readSpans,
  type StaleTraceFilter,
  saveTraceSummaries,
  staleTraces,
  type TraceSummary,
} from "@scorecast/store";

/** How much of a task and an output the list of traces shows. */
export const tracePreviewLength = 2000;

const tracesPerLook = 1000;

/** Brings summaries up to date with the spans that have arrived, one trace at a time. */
export async function refreshSummaries(
  db: Db,
  filter: StaleTraceFilter,
  stopped?: AbortSignal,
): Promise<void> {
  let stale: { workspaceId: string; id: string }[];
  do {
    stale = await staleTraces(db, filter, tracesPerLook);
    for (const { workspaceId, id } of stale) {
      if (stopped?.aborted) return;
      await db.transaction(async (tx) => {
        if (!(await lockStaleTrace(tx, workspaceId, id))) return;
        const spans = await readSpans(tx, workspaceId, id);
        await saveTraceSummaries(tx, workspaceId, [summarize(id, spans)]);
      });
    }
  } while (stale.length === tracesPerLook);
}

export function summarize(id: string, spans: readonly Span[]): TraceSummary {
  const trace = traceToObservation(spans);
  const { task, observation } = trace;
  const facets = traceFacets(spans, trace);
  const start = (text: string | null | undefined) => text?.slice(0, tracePreviewLength) || null;
  const integer = (count: number) => Math.min(Math.round(count), 2 ** 31 - 1);
  return {
    id,
    spanCount: spans.length,
    bytes: bytesOf(spans),
    name: start(trace.name) ?? "",
    service: start(trace.service),
    startedAt: new Date(trace.startedAt),
    durationMs: observation.durationMs ?? 0,
    task: start(task),
    output: start(observation.output),
    inputTokens: integer(trace.inputTokens),
    outputTokens: integer(trace.outputTokens),
    toolCalls: trace.toolCalls,
    ...facets,
    error: start(facets.error),
  };
}

const spanBytes = new WeakMap<Span, number>();

/** As they are stored. */
export function bytesOf(spans: readonly Span[]): number {
  return spans.reduce((sum, span) => {
    const bytes = spanBytes.get(span) ?? Buffer.byteLength(JSON.stringify(span));
    spanBytes.set(span, bytes);
    return sum + bytes;
  }, 0);
}
