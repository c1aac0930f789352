import { EntryNotFound, type ObservedTrace, traceToObservation } from "@scorecast/core";
import {
  deleteTraceRows,
  findTraces,
  pageTraces,
  readSpans,
  type TraceRow,
} from "@scorecast/store";
import { z } from "zod";
import { type Actor, requireRole } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import type { Engine } from "../engine.ts";
import { type Budget, type Page, type PageRequest, paginate } from "../paginate.ts";
import { refreshSummaries } from "./trace-summaries.ts";

const tracePosition = z.object({ startedAt: z.coerce.date(), id: z.hex() });

/** Newest first. */
export async function listTraces(
  { db }: Engine,
  actor: Actor,
  { search, ...request }: PageRequest & { search?: string | null | undefined },
): Promise<Page<TraceRow>> {
  requireRole(actor, "viewer");
  await refreshSummaries(db, { workspaceId: actor.workspaceId });
  return paginate(request, {
    key: tracePosition,
    keyOf: ({ startedAt, id }: TraceRow) => ({ startedAt, id }),
    fetch: (page) => pageTraces(db, actor.workspaceId, { ...page, search }),
  });
}

export async function getTraces(
  { db }: Engine,
  actor: Actor,
  ids: readonly string[],
): Promise<TraceRow[]> {
  requireRole(actor, "viewer");
  await refreshSummaries(db, { workspaceId: actor.workspaceId, ids });
  return findTraces(db, actor.workspaceId, ids);
}

/** Reads all its spans. It relies on the trace's having been found for the actor. */
export async function observeTrace(
  { db }: Engine,
  { workspaceId, id }: Pick<TraceRow, "workspaceId" | "id">,
): Promise<ObservedTrace> {
  const spans = await readSpans(db, workspaceId, id);
  if (spans.length === 0) throw new EntryNotFound(`The trace ${id} has just been deleted.`);
  return traceToObservation(spans);
}

export async function observeTraces(
  engine: Engine,
  traces: readonly TraceRow[],
  budget?: Budget,
): Promise<ObservedTrace[]> {
  await budget?.reserve(traces.reduce((sum, { bytes }) => sum + bytes, 0));
  const observed: ObservedTrace[] = [];
  for (const trace of traces) observed.push(await observeTrace(engine, trace));
  return observed;
}

/** Cases and scorecards that were made from them keep their own copies. */
export function deleteTraces(
  { db }: Engine,
  actor: Actor,
  ids: readonly string[],
): Promise<number> {
  requireRole(actor, "member");
  return db.transaction(async (tx) => {
    const count = await deleteTraceRows(tx, actor.workspaceId, ids);
    if (count > 0)
      await audit(tx, actor, "traces.deleted", count === 1 ? "1 trace" : `${count} traces`);
    return count;
  });
}
