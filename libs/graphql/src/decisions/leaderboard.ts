import {
  type Leaderboard,
  type LeaderboardBoard,
  type LeaderboardRow,
  leaderboardOf,
  resolveVersion,
} from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { PinnedVersionRef } from "../scorecards/plan.ts";
import { ScorecardRef } from "../scorecards/scorecard.ts";
import { IntervalRef, MetricUnitEnum } from "../scorecards/summary.ts";

const RowRef = builder.objectRef<LeaderboardRow>("LeaderboardRow").implement({
  description: "The latest completed run of one harness and model over the whole dataset.",
  fields: (t) => ({
    rank: t.exposeInt("rank", {
      description: "Unmeasured cases count against it. Equals share one.",
    }),
    harness: t.exposeString("harness", {
      description: "For recorded outputs, the scorecard's name.",
    }),
    harnessVersion: t.exposeString("harnessVersion", orNull("Null for recorded outputs.")),
    model: t.exposeString("model", orNull("Null when the harness has none.")),
    modelVersion: t.exposeString("modelVersion", orNull("Null for a raw model name.")),
    value: t.exposeFloat("value", orNull("Null when nothing was measured.")),
    unit: t.expose("unit", { type: MetricUnitEnum }),
    lowerIsBetter: t.exposeBoolean("lowerIsBetter"),
    interval: t.expose("interval", { type: IntervalRef, nullable: true }),
    measured: t.exposeInt("measured"),
    total: t.exposeInt("total"),
    costUsd: t.exposeFloat(
      "costUsd",
      orNull("Of the harness, per case that it answered. Null when unknown."),
    ),
    scorecard: t.expose("scorecard", { type: ScorecardRef }),
  }),
});

const BoardRef = builder.objectRef<LeaderboardBoard>("LeaderboardBoard").implement({
  fields: (t) => ({
    judgeModel: t.exposeString("judgeModel", orNull("Null when no judge had a part.")),
    rows: t.expose("rows", { type: [RowRef] }),
    warnings: t.exposeStringList("warnings"),
  }),
});

const LeaderboardRef = builder.objectRef<Leaderboard>("Leaderboard").implement({
  fields: (t) => ({
    dataset: t.expose("dataset", { type: PinnedVersionRef }),
    metrics: t.exposeStringList("metrics", { description: "Those that it can rank by." }),
    boards: t.expose("boards", {
      type: [BoardRef],
      description: "One for each judge model: they are never pooled.",
    }),
  }),
});

builder.queryField("leaderboard", (t) =>
  t.field({
    type: LeaderboardRef,
    nullable: true,
    role: "viewer",
    description: "Null when the ref resolves to no dataset.",
    args: {
      dataset: t.arg.string({ required: true }),
      metric: t.arg.string({ description: "Default: the pass rate." }),
    },
    async resolve(_root, { dataset, metric }, { engine, actor }) {
      const version = await resolveVersion(engine.db, actor.workspaceId, "dataset", dataset);
      return version && leaderboardOf(engine, actor, version, metric);
    },
  }),
);
