import {
  attributesOfTraces,
  deleteTraces,
  getTraces,
  listTraces,
  observeTraces,
  scoringsOfTraces,
  type TraceRow,
  tracePreviewLength,
  unindexedTraces,
} from "@scorecast/engine";
import { builder, type Context, orNull } from "../builder.ts";
import { connectionOf, pageArgs } from "../connection.ts";
import { batchedOnce, entity } from "../entity.ts";
import { filterOf, TraceFilterInput } from "./trace-filter.ts";
import { TraceScoringRef } from "./trace-scoring.ts";

const observe = batchedOnce((traces: readonly TraceRow[], { engine, budget }) =>
  observeTraces(engine, traces, budget),
);

const attributesOf = batchedOnce((traces: readonly TraceRow[], { engine, actor, budget }) =>
  attributesOfTraces(engine, actor, traces, budget),
);
const scoringsOf = batchedOnce((traces: readonly TraceRow[], { engine, actor }) =>
  scoringsOfTraces(engine, actor, traces),
);

/** The spans are read only for a text that its preview cuts short. */
async function whole(trace: TraceRow, side: "task" | "output", context: Context) {
  if ((trace[side]?.length ?? 0) < tracePreviewLength) return trace[side];
  const { task, observation } = await observe(trace, context);
  return side === "task" ? task : observation.output;
}

const unrecorded = { nullable: true, description: "Null when the spans record none." } as const;
const preview = {
  nullable: true,
  description: `Its first ${tracePreviewLength} characters, for lists.`,
} as const;

const DocumentRef = builder.objectRef<{ id: string; text: string }>("TraceDocument").implement({
  description: "Either field is empty where the spans do not record it.",
  fields: (t) => ({ id: t.exposeString("id"), text: t.exposeString("text") }),
});

export const TraceRef = builder.objectRef<TraceRow>("StoredTrace").implement({
  description: "The spans with one trace id that have arrived over OTLP so far.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "The trace id, in lower-case hex." }),
    name: t.exposeString("name", { description: "The name of its root span." }),
    service: t.exposeString("service", unrecorded),
    startedAt: t.expose("startedAt", { type: "DateTime" }),
    durationMs: t.exposeFloat("durationMs"),
    task: t.string({
      ...unrecorded,
      resolve: (trace, _, context) => whole(trace, "task", context),
    }),
    output: t.string({
      ...unrecorded,
      resolve: (trace, _, context) => whole(trace, "output", context),
    }),
    taskPreview: t.exposeString("task", preview),
    outputPreview: t.exposeString("output", preview),
    inputTokens: t.exposeInt("inputTokens", { description: "0 if its spans report none." }),
    outputTokens: t.exposeInt("outputTokens", { description: "0 if its spans report none." }),
    toolCalls: t.exposeInt("toolCalls", {
      description:
        "Those with spans of their own. `trace` also has those that only a model's span records.",
    }),
    spanCount: t.exposeInt("spanCount"),
    error: t.exposeString(
      "error",
      orNull("The message of its outermost span that failed. Null if none did."),
    ),
    userId: t.exposeString("userId", unrecorded),
    sessionId: t.exposeString("sessionId", unrecorded),
    attributes: t.field({
      type: "JSON",
      description: "Those that it can be filtered by: for each key, a list of its values as text.",
      resolve: (trace, _, context) => attributesOf(trace, context),
    }),
    documents: t.field({
      type: [DocumentRef],
      description: "What it retrieved, in order.",
      resolve: async (trace, _, context) => (await observe(trace, context)).documents,
    }),
    scorings: t.field({
      type: [TraceScoringRef],
      description: "One for each monitor that has scored it.",
      resolve: (trace, _, context) => scoringsOf(trace, context),
    }),
    trace: t.field({
      type: "JSON",
      description: "Trace events.",
      resolve: async (trace, _, context) => (await observe(trace, context)).observation.trace,
    }),
  }),
});

export const loadTrace = entity(TraceRef, {
  role: "viewer",
  load: (ids, { engine, actor }) => getTraces(engine, actor, ids),
  idOf: ({ id }) => id,
});

const TraceConnection = connectionOf(TraceRef);

builder.queryFields((t) => ({
  traces: t.field({
    type: TraceConnection,
    role: "viewer",
    description: "Newest first. A long search may end a page early, even empty: go by hasNextPage.",
    args: {
      search: t.arg.string({ description: "Short for filter.search." }),
      filter: t.arg({ type: TraceFilterInput }),
      oldestFirst: t.arg.boolean(),
      ...pageArgs(t.arg),
    },
    resolve: (_root, { search, filter, oldestFirst, ...page }, { engine, actor }) =>
      listTraces(engine, actor, {
        ...page,
        filter: { ...(search && { search }), ...filterOf(filter ?? {}) },
        oldestFirst: oldestFirst ?? false,
      }),
  }),
  unindexedTraces: t.int({
    role: "viewer",
    description: "How many traces of an earlier release filters cannot find yet. It falls to 0.",
    resolve: (_root, _args, { engine, actor }) => unindexedTraces(engine, actor),
  }),
  storedTrace: t.field({
    type: TraceRef,
    role: "viewer",
    nullable: true,
    description: "Null when the workspace has no such trace.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, context) => loadTrace(id.toLowerCase(), context),
  }),
}));

builder.mutationField("tracesDelete", (t) =>
  t.int({
    role: "member",
    description: "Answers with how many there were. Cases and scorecards made from them stay.",
    args: { ids: t.arg.idList({ required: true }) },
    resolve: (_root, { ids }, { engine, actor }) =>
      deleteTraces(
        engine,
        actor,
        ids.map((id) => id.toLowerCase()),
      ),
  }),
);
