import { EntryNotFound, InvalidSpec, limits } from "@scorecast/core";
import type { TraceFilter } from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { listTraces, unindexedTraces } from "./list-traces.ts";
import { getTraces } from "./stored-traces.ts";

interface Picked {
  ids: string[];
  /** Why there may be more. */
  warnings: string[];
}

/** The traces with these ids, or the newest that meet the filter. */
export function pickTraces(
  engine: Engine,
  actor: Actor,
  { traceIds, filter }: { traceIds?: string[] | undefined; filter?: TraceFilter | undefined },
): Promise<Picked> {
  if (traceIds && !filter) return byIds(engine, actor, traceIds);
  if (filter && !traceIds) return byFilter(engine, actor, filter);
  throw InvalidSpec.at("traceIds", 'Give either "traceIds" or "filter".');
}

async function byIds(engine: Engine, actor: Actor, ids: string[]): Promise<Picked> {
  const found = new Set((await getTraces(engine, actor, ids)).map(({ id }) => id));
  const missing = ids.findIndex((id) => !found.has(id));
  if (missing < 0) return { ids: [...new Set(ids)], warnings: [] };
  const message = `There is no trace "${ids[missing]?.slice(0, 100)}". The query "traces" lists the ids.`;
  throw new EntryNotFound(message, `traceIds[${missing}]`);
}

async function byFilter(engine: Engine, actor: Actor, filter: TraceFilter): Promise<Picked> {
  const ids = new Set<string>();
  const warnings: string[] = [];
  let after: string | null = null;
  for (let left = limits.importedTraces; ; left -= limits.pageRows) {
    const request = { filter, after, first: limits.pageRows };
    const { nodes, pageInfo } = await listTraces(engine, actor, request);
    for (const { id } of nodes) ids.add(id);
    if (!pageInfo.hasNextPage) break;
    if (ids.size === 0 && left <= limits.pageRows)
      throw InvalidSpec.at("filter", "The search found nothing in time. Narrow it by time.");
    if (left <= limits.pageRows) {
      const taken = ids.size.toLocaleString("en");
      warnings.push(`Only the newest ${taken} traces were taken. Filter by time for older ones.`);
      break;
    }
    after = pageInfo.endCursor;
  }
  if (ids.size === 0) throw new EntryNotFound("No trace matches the filter.", "filter");
  const unread = await unindexedTraces(engine, actor);
  if (unread > 0)
    warnings.push(
      `The filter may have missed older traces that are still being indexed (${unread}).`,
    );
  return { ids: [...ids], warnings };
}
