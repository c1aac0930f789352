import { clearMonitor, type MonitorStarted, startMonitor, stopMonitor } from "@scorecast/engine";
import { builder } from "../builder.ts";
import { resultOf } from "../problem.ts";
import { MonitorRef } from "./monitor.ts";

const StartedRef = builder.objectRef<MonitorStarted>("MonitorStarted").implement({
  fields: (t) => ({
    monitor: t.expose("monitor", { type: MonitorRef }),
    warnings: t.exposeStringList("warnings"),
  }),
});

const ClearedRef = builder.objectRef<{ name: string }>("MonitorCleared").implement({
  fields: (t) => ({ id: t.exposeID("name") }),
});

const StartResult = resultOf("MonitorStartResult", StartedRef, ["EntryNotFound", "InvalidSpec"]);
const StopResult = resultOf("MonitorStopResult", MonitorRef, ["EntryNotFound"]);
const ClearResult = resultOf("MonitorClearResult", ClearedRef, ["EntryNotFound", "InvalidState"]);

builder.mutationFields((t) => ({
  monitorStart: t.field({
    type: StartResult,
    role: "member",
    description:
      "It scores the traces that arrive from now on. One that is started takes the versions that its refs lead to now.",
    args: {
      ref: t.arg.string({
        required: true,
        description: "id, id@1.2.0, or id@tag to follow a tag.",
      }),
      dir: t.arg.string({ description: "Where its scorers' files are. For personal mode only." }),
    },
    resolve: (_root, args, { engine, actor }) => startMonitor(engine, actor, args),
  }),
  monitorStop: t.field({
    type: StopResult,
    role: "member",
    description: "Calls in flight finish. Traces that still wait are counted as unscored.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { engine, actor }) => stopMonitor(engine, actor, id),
  }),
  monitorClear: t.field({
    type: ClearResult,
    role: "member",
    description:
      "Deletes a stopped monitor's figures, events and scores. Its registry entry stays.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { engine, actor }) => clearMonitor(engine, actor, id),
  }),
}));
