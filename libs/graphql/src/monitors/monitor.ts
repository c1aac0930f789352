import { limits, monitorDefaults, spentToday } from "@scorecast/core";
import {
  getMonitors,
  getVersion,
  type MonitorRow,
  monitorEvents,
  monitorFailures,
  monitorNotice,
  monitorTotals,
  type ScoredTraceRow,
  splitsOf,
  windowOf,
} from "@scorecast/engine";
import { builder } from "../builder.ts";
import { entity } from "../entity.ts";
import { CaseVerdictEnum } from "../scorecards/case-result.ts";
import { CaseScoreRef } from "../scorecards/case-score.ts";
import { loadTrace, TraceRef } from "../traces/stored-trace.ts";
import { MonitorEventRef } from "./events.ts";
import { FiguresRef, MonitorRangeEnum, WindowRef } from "./figures.ts";

export const MonitoredTraceRef = builder.objectRef<ScoredTraceRow>("MonitoredTrace").implement({
  fields: (t) => ({
    traceId: t.exposeID("traceId"),
    trace: t.field({
      type: TraceRef,
      nullable: true,
      description: "Null if it has just been deleted.",
      resolve: ({ traceId }, _, context) => loadTrace(traceId, context),
    }),
    verdict: t.expose("verdict", { type: CaseVerdictEnum }),
    scores: t.field({
      type: [CaseScoreRef],
      resolve: ({ scores }) => scores.map((score) => ({ score })),
    }),
    versions: t.exposeStringList("versions", { description: "What it was scored with." }),
    scoredAt: t.expose("scoredAt", { type: "DateTime" }),
  }),
});

export const MonitorRef = builder.objectRef<MonitorRow>("Monitor").implement({
  description: "A monitor of the registry, and what it has measured in this workspace.",
  fields: (t) => {
    const first = (defaultValue: number) => ({
      first: t.arg.int({ required: true, defaultValue }),
    });
    return {
      id: t.exposeID("name", { description: "Its id in the registry." }),
      started: t.boolean({ resolve: ({ plan }) => plan !== null }),
      startedAt: t.field({
        type: "DateTime",
        nullable: true,
        description: "Null while it is stopped.",
        resolve: ({ plan, startedAt }) => plan && startedAt,
      }),
      ref: t.exposeString("ref", { description: "What it was last started with." }),
      version: t.exposeString("version"),
      latestVersion: t.string({
        nullable: true,
        description: "In the registry. Null if there is no release there.",
        resolve: async ({ name }, _, { engine, actor }) =>
          (await getVersion(engine, actor, "monitor", name))?.version,
      }),
      description: t.string({ nullable: true, resolve: ({ spec }) => spec.description }),
      spec: t.expose("spec", { type: "JSON", description: "The content of its version." }),
      versions: t.exposeStringList("versions", {
        description: "What it scores with, such as `judge quality@1.2.0`.",
      }),
      sample: t.float({ resolve: ({ spec }) => spec.sample ?? monitorDefaults.sample }),
      splitBy: t.stringList({ resolve: splitsOf }),
      minPassRate: t.float({ nullable: true, resolve: ({ spec }) => spec.alert?.minPassRate }),
      budgetUsdPerDay: t.float({ nullable: true, resolve: ({ spec }) => spec.budgetUsdPerDay }),
      spentTodayUsd: t.float({
        description: "Since midnight UTC, without calls whose price is unknown.",
        resolve: spentToday,
      }),
      warnings: t.exposeStringList("warnings"),
      notice: t.string({
        nullable: true,
        description: "What keeps it from scoring just now, if anything does.",
        resolve: (monitor, _, { engine }) => monitorNotice(engine, monitor),
      }),
      cursor: t.string({ description: "For monitorUpdates.", resolve: ({ seq }) => `${seq}` }),
      totals: t.field({
        type: FiguresRef,
        description: "Since it was first started, across its versions.",
        resolve: (monitor, _, { engine }) => monitorTotals(engine, monitor),
      }),
      window: t.field({
        type: WindowRef,
        args: { range: t.arg({ type: MonitorRangeEnum, required: true, defaultValue: "HOUR" }) },
        resolve: (monitor, { range }) => windowOf(monitor, range),
      }),
      alerts: t.field({
        type: [MonitorEventRef],
        description: "Newest first, with those that have ended.",
        args: first(limits.usualPageRows),
        resolve: (monitor, args, { engine }) =>
          monitorEvents(engine, monitor, { kind: "ALERT", limit: args.first }),
      }),
      firing: t.field({
        type: [MonitorEventRef],
        description: "The alerts that have not ended.",
        resolve: (monitor, _, { engine }) =>
          monitor.plan && monitor.state.firing.length > 0
            ? monitorEvents(engine, monitor, { firing: true, limit: limits.usualPageRows })
            : [],
      }),
      failures: t.field({
        type: [MonitoredTraceRef],
        description: "The traces that it failed last, newest first.",
        args: first(10),
        resolve: (monitor, args, { engine }) => monitorFailures(engine, monitor, args.first),
      }),
    };
  },
});

const loadMonitor = entity(MonitorRef, {
  role: "viewer",
  load: (ids, { engine, actor }) => getMonitors(engine, actor, ids),
  idOf: ({ name }) => name,
});

builder.queryFields((t) => ({
  monitors: t.field({
    type: [MonitorRef],
    role: "viewer",
    description: "By id: those that are registered, and those that have run.",
    resolve: (_root, _args, { engine, actor }) => getMonitors(engine, actor),
  }),
  monitor: t.field({
    type: MonitorRef,
    nullable: true,
    role: "viewer",
    description: "Null when the workspace has no such monitor.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, context) => loadMonitor(id, context),
  }),
}));
