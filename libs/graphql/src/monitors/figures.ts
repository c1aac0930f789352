import { type MonitorFigures, type MonitorRange, monitorRanges } from "@scorecast/core";
import {
  type MonitorSeries,
  type MonitorWindow,
  monitorEvents,
  windowGroups,
  windowSeries,
} from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { batchedOnce } from "../entity.ts";
import { MetricSummaryRef, ScoreCauseRef, VerdictSummaryRef } from "../scorecards/summary.ts";
import { MonitorEventRef } from "./events.ts";

export const MonitorRangeEnum = builder.enumType("MonitorRange", {
  values: Object.keys(monitorRanges) as MonitorRange[],
});

const UnscoredRef = builder.objectRef<MonitorFigures["unscored"]>("MonitorUnscored").implement({
  description: "Sampled traces that were never scored, by cause.",
  fields: (t) => ({
    budget: t.exposeFloat("budget", { description: "The day's budget was spent." }),
    backlog: t.exposeFloat("backlog", { description: "No worker took them within maxWaitSec." }),
    stopped: t.exposeFloat("stopped", { description: "The monitor was stopped first." }),
    deleted: t.exposeFloat("deleted", { description: "They were deleted first." }),
  }),
});

export const FiguresRef = builder.objectRef<MonitorFigures>("MonitorFigures").implement({
  description:
    "A trace counts at the time of its arrival. Counts are Floats, as they outgrow an Int.",
  fields: (t) => ({
    seen: t.exposeFloat("seen", { description: "Traces that passed the filter." }),
    sampled: t.exposeFloat("sampled", { description: "The sum of scored, waiting and unscored." }),
    scored: t.exposeFloat("scored"),
    waiting: t.exposeFloat("waiting"),
    unscored: t.expose("unscored", { type: UnscoredRef }),
    coverage: t.exposeFloat(
      "coverage",
      orNull(
        "Of the sampled traces that no longer wait, the share on which every judge, and every grader that gives a pass or a fail, was measured. Null while there are none.",
      ),
    ),
    calls: t.exposeFloat("calls"),
    costUsd: t.exposeFloat(
      "costUsd",
      orNull("What scoring cost. Null when the price of any call is unknown."),
    ),
    verdicts: t.expose("verdicts", { type: VerdictSummaryRef }),
    metrics: t.expose("metrics", { type: [MetricSummaryRef] }),
    causes: t.expose("causes", { type: [ScoreCauseRef] }),
    warnings: t.exposeStringList("warnings", { description: "What bears on these figures." }),
  }),
});

const PointRef = builder
  .objectRef<{ start: Date; figures: MonitorFigures }>("MonitorPoint")
  .implement({
    fields: (t) => ({
      start: t.expose("start", { type: "DateTime" }),
      figures: t.expose("figures", { type: FiguresRef }),
    }),
  });

const pointsAre = "One for each step in which a trace was seen, oldest first.";

const GroupRef = builder.objectRef<MonitorSeries>("MonitorGroup").implement({
  fields: (t) => ({
    value: t.string({ resolve: ({ value }) => value ?? "" }),
    figures: t.expose("figures", { type: FiguresRef }),
    points: t.field({
      type: [PointRef],
      description: pointsAre,
      resolve: (group) => group.points(),
    }),
  }),
});

const loadSeries = batchedOnce((windows: readonly MonitorWindow[], { engine }) =>
  Promise.all(windows.map((window) => windowSeries(engine, window))),
);

export const WindowRef = builder.objectRef<MonitorWindow>("MonitorWindow").implement({
  description: "A range in steps that are counted from midnight UTC. The last one is under way.",
  fields: (t) => ({
    from: t.expose("from", { type: "DateTime" }),
    to: t.expose("to", { type: "DateTime" }),
    stepSec: t.exposeInt("stepSec"),
    figures: t.field({
      type: FiguresRef,
      resolve: async (window, _, context) => (await loadSeries(window, context)).figures,
    }),
    points: t.field({
      type: [PointRef],
      description: pointsAre,
      resolve: async (window, _, context) => (await loadSeries(window, context)).points(),
    }),
    groups: t.field({
      type: [GroupRef],
      description: "For each value of an attribute in the monitor's splitBy, the busiest first.",
      args: {
        by: t.arg.string({ required: true }),
        first: t.arg.int({ required: true, defaultValue: 50 }),
      },
      resolve: async (window, { by, first }, { engine }) =>
        (await windowGroups(engine, window, by)).slice(0, Math.max(0, first)),
    }),
    events: t.field({
      type: [MonitorEventRef],
      description: "Newest first.",
      args: { first: t.arg.int({ required: true, defaultValue: 50 }) },
      resolve: ({ monitor, from }, { first }, { engine }) =>
        monitorEvents(engine, monitor, { since: from, limit: first }),
    }),
  }),
});
