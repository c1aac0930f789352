import {
  EntryNotFound,
  type ObservedTrace,
  type TraceAttributes,
  traceToObservation,
} from "@scorecast/core";
import {
  deleteTraceRows,
  findTraces,
  readSpans,
  readTraceAttributes,
  readTraceScorings,
  type TraceRow,
  type TraceScoring,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import type { Engine } from "../engine.ts";
import type { Budget } from "../paginate.ts";
import { refreshSummaries } from "./trace-summaries.ts";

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

export async function attributesOfTraces(
  { db }: Engine,
  actor: Actor,
  traces: readonly TraceRow[],
  budget?: Budget,
): Promise<TraceAttributes[]> {
  await budget?.reserve(traces.reduce((sum, { bytes }) => sum + bytes, 0));
  const rows = await readTraceAttributes(
    db,
    actor.workspaceId,
    traces.map(({ id }) => id),
  );
  const byId = new Map(rows.map(({ id, attributes }) => [id, attributes]));
  return traces.map(({ id }) => byId.get(id) ?? {});
}

export async function scoringsOfTraces(
  { db }: Engine,
  actor: Actor,
  traces: readonly TraceRow[],
): Promise<TraceScoring[][]> {
  const rows = await readTraceScorings(
    db,
    actor.workspaceId,
    traces.map(({ id }) => id),
  );
  return traces.map(({ id }) => rows.filter(({ traceId }) => traceId === id));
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
