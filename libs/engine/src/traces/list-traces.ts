import { limits, parseSpec } from "@scorecast/core";
import {
  countUnindexedTraces,
  type Db,
  pageTraces,
  stretchEnd,
  type TraceFilter,
  type TracePosition,
  type TraceRow,
  type TraceStretch,
} from "@scorecast/store";
import { z } from "zod";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { cursorOf, type Page, type PageRequest, paginate } from "../paginate.ts";
import { refreshSummaries } from "./trace-summaries.ts";

const text = z.string().trim();
/** An empty field of a form asks for nothing. */
const optionalText = text.transform((given) => given || undefined).optional();
const attributeText = text.max(
  limits.attributeLength,
  `Only attributes of up to ${limits.attributeLength} characters can be filtered by. Search for the text instead.`,
);

export const traceFilterSchema = z
  .strictObject({
    search: text.max(1000, "Search for at most 1,000 characters.").optional(),
    from: z.date().optional(),
    to: z.date().optional(),
    service: optionalText,
    userId: optionalText,
    sessionId: optionalText,
    error: z.boolean().optional(),
    attributes: z
      .array(z.strictObject({ key: attributeText, value: attributeText.optional() }))
      .max(20)
      .optional(),
    scored: z.boolean().optional(),
    monitor: optionalText,
    verdict: z.enum(["PASS", "FAIL", "UNDECIDED"]).optional(),
    metric: optionalText,
    pass: z.boolean().optional(),
    atLeast: z.number().optional(),
    below: z.number().optional(),
  })
  .refine(({ metric, atLeast, below }) => metric || (atLeast ?? below) === undefined, {
    path: ["metric"],
    message: "Name the metric whose value this is.",
  });

const tracePosition = z.object({ startedAt: z.coerce.date(), id: z.hex() });

/** The conditions that no index helps with. */
const scanned = ["search", "service", "scored", "metric", "pass"] as const;
/** A search by those reads this much at a time, and lets other queries in between. */
const searchStep = { traces: 5000, bytes: 32 * 2 ** 20 };

interface TraceQuery extends PageRequest {
  filter?: unknown;
  oldestFirst?: boolean | undefined;
}

/** Newest first. After `searchMs`, a search ends its page early, with a cursor to go on from. */
export async function listTraces(
  { db }: Engine,
  actor: Actor,
  { filter: given = {}, oldestFirst, ...request }: TraceQuery,
  searchMs = 5000,
): Promise<Page<TraceRow>> {
  requireRole(actor, "viewer");
  const { workspaceId } = actor;
  const filter = parseSpec(traceFilterSchema, given, ["filter"]);
  await refreshSummaries(db, { workspaceId }, AbortSignal.timeout(1000));
  let stoppedAt: TracePosition | undefined;
  const { nodes, pageInfo } = await paginate(request, {
    key: tracePosition,
    keyOf: ({ startedAt, id }: TraceRow) => ({ startedAt, id }),
    async fetch(page) {
      if (scanned.every((name) => filter[name] === undefined))
        return pageTraces(db, workspaceId, filter, { ...page, oldestFirst });
      const found = await search(db, workspaceId, filter, { ...page, oldestFirst }, searchMs);
      stoppedAt = found.stoppedAt;
      return found.rows;
    },
  });
  const unfinished = stoppedAt && { hasNextPage: true, endCursor: cursorOf(stoppedAt) };
  return { nodes, pageInfo: { ...pageInfo, ...unfinished } };
}

async function search(
  db: Db,
  workspaceId: string,
  filter: TraceFilter,
  { limit, ...stretch }: TraceStretch & { limit: number },
  withinMs: number,
): Promise<{ rows: TraceRow[]; stoppedAt?: TracePosition }> {
  const deadline = performance.now() + withinMs;
  const rows: TraceRow[] = [];
  const { from, to, userId, sessionId, error, attributes, scored, monitor, verdict } = filter;
  const ofScoring = scored === false ? {} : { monitor, verdict };
  const indexed = { from, to, userId, sessionId, error, attributes, ...ofScoring };
  for (;;) {
    const through = await stretchEnd(db, workspaceId, indexed, stretch, searchStep);
    const page = { ...stretch, through, limit: limit - rows.length };
    rows.push(...(await pageTraces(db, workspaceId, filter, page)));
    if (!through || rows.length === limit) return { rows };
    if (performance.now() >= deadline) return { rows, stoppedAt: through };
    stretch.after = through;
  }
}

/** Those from an earlier release or its export that upkeep has yet to read. Most filters miss them. */
export function unindexedTraces({ db }: Engine, actor: Actor): Promise<number> {
  requireRole(actor, "viewer");
  return countUnindexedTraces(db, actor.workspaceId);
}
