import { type MonitorUpdate, monitorUpdates } from "@scorecast/engine";
import { builder } from "../builder.ts";
import { MonitorEventRef } from "./events.ts";
import { MonitoredTraceRef, MonitorRef } from "./monitor.ts";

const UpdateRef = builder.objectRef<MonitorUpdate>("MonitorUpdate").implement({
  fields: (t) => ({
    cursor: t.string({ resolve: ({ cursor }) => `${cursor}` }),
    scored: t.field({ type: [MonitoredTraceRef], resolve: (update) => update.scored() }),
    events: t.field({ type: [MonitorEventRef], resolve: (update) => update.events() }),
    monitor: t.expose("monitor", {
      type: MonitorRef,
      description: "As it is now, which can be later than the cursor.",
    }),
  }),
});

builder.subscriptionField("monitorUpdates", (t) =>
  t.field({
    type: UpdateRef,
    role: "viewer",
    description:
      'Each score and event after the cursor, once and in order, then further ones as they are stored. Without a cursor it starts now, and with "0" at the beginning. It does not end.',
    args: { id: t.arg.id({ required: true }), after: t.arg.string() },
    subscribe: (_root, { id, after }, { engine, actor }) =>
      monitorUpdates(engine, actor, id, after),
    resolve: (update: MonitorUpdate) => update,
  }),
);
