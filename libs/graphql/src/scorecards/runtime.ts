import { listRuntimes, type Runtime, type WorkerRow } from "@scorecast/engine";
import { builder } from "../builder.ts";

const WorkerRef = builder.objectRef<WorkerRow>("RuntimeWorker").implement({
  fields: (t) => ({
    id: t.exposeID("id"),
    slots: t.exposeInt("slots"),
    startedAt: t.expose("startedAt", { type: "DateTime" }),
    seenAt: t.expose("seenAt", { type: "DateTime" }),
  }),
});

const RuntimeRef = builder.objectRef<Runtime>("ScorecardRuntime").implement({
  description: "A named pool of workers.",
  fields: (t) => ({
    name: t.exposeString("name"),
    workers: t.expose("workers", { type: [WorkerRef], description: "Those that are alive." }),
  }),
});

builder.queryField("runtimes", (t) =>
  t.field({
    type: [RuntimeRef],
    role: "viewer",
    resolve: (_root, _args, { engine, actor }) => listRuntimes(engine, actor),
  }),
);
