import {
  deleteTraces,
  getTraces,
  listTraces,
  observeTraces,
  type TraceRow,
  tracePreviewLength,
} from "@scorecast/engine";
import { builder, type Context } from "../builder.ts";
import { connectionOf, pageArgs } from "../connection.ts";
import { batchedOnce, entity } from "../entity.ts";

const observe = batchedOnce((traces: readonly TraceRow[], { engine, budget }) =>
  observeTraces(engine, traces, budget),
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

const TraceRef = builder.objectRef<TraceRow>("StoredTrace").implement({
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
    inputTokens: t.exposeInt("inputTokens"),
    outputTokens: t.exposeInt("outputTokens"),
    toolCalls: t.exposeInt("toolCalls", {
      description:
        "Those with spans of their own. `trace` also has those that only a model's span records.",
    }),
    spanCount: t.exposeInt("spanCount"),
    trace: t.field({
      type: "JSON",
      description: "Trace events.",
      resolve: async (trace, _, context) => (await observe(trace, context)).observation.trace,
    }),
  }),
});

const loadTrace = entity(TraceRef, {
  role: "viewer",
  load: (ids, { engine, actor }) => getTraces(engine, actor, ids),
  idOf: ({ id }) => id,
});

const TraceConnection = connectionOf(TraceRef);

builder.queryFields((t) => ({
  traces: t.field({
    type: TraceConnection,
    role: "viewer",
    description: "Newest first.",
    args: {
      search: t.arg.string({ description: "In the id, name, service and previews." }),
      ...pageArgs(t.arg),
    },
    resolve: (_root, args, { engine, actor }) => listTraces(engine, actor, args),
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
