import {
  choicesOf,
  entryOf,
  graderConfigJsonSchema,
  graderKinds,
  type PinKind,
  type PinnedAgainst,
  type PinnedScorer,
  type Plan,
  type ScorerKind,
} from "@scorecast/core";
import { builder, orNull } from "../builder.ts";
import { SimulatedUserRef } from "./conversation.ts";

export const PinnedVersionRef = builder
  .objectRef<{ name: string; version: string | null }>("PinnedVersion")
  .implement({
    fields: (t) => ({
      name: t.exposeString("name"),
      version: t.exposeString(
        "version",
        orNull("Null for a raw model name, and for a draft of a harness."),
      ),
    }),
  });

const optional = { type: PinnedVersionRef, nullable: true } as const;

const pinOf = (kind: PinKind) => ({
  ...optional,
  resolve: ({ pins }: PinnedScorer) => Object.values(pins).find((pin) => pin.kind === kind),
});
const idOf = ({ metric }: PinnedScorer) => metric.slice(metric.lastIndexOf(":") + 1);

const PinnedJudgeRef = builder.objectRef<PinnedScorer>("PinnedJudge");
PinnedJudgeRef.implement({
  fields: (t) => ({
    name: t.string({ description: "The id in its metrics.", resolve: idOf }),
    ref: t.string({
      description: "As it was selected.",
      resolve: (judge) => ("judge" in judge.source ? judge.source.judge : idOf(judge)),
    }),
    judge: t.field({ ...optional, description: "Null when it was not found.", resolve: entryOf }),
    rubric: t.field(pinOf("rubric")),
    model: t.field(pinOf("model")),
    harness: t.field(pinOf("harness")),
    members: t.expose("members", { type: [PinnedJudgeRef], description: "Those of a panel." }),
  }),
});

const AgainstRef = builder.objectRef<PinnedAgainst>("PinnedAgainst").implement({
  description:
    "Both fields are null for recorded outputs. The scorecard may have been deleted since.",
  fields: (t) => ({
    scorecardId: t.id({ nullable: true, resolve: ({ scorecard }) => scorecard?.id }),
    name: t.string({ nullable: true, resolve: ({ scorecard }) => scorecard?.name }),
  }),
});

export const PlanRef = builder.objectRef<Plan>("ScorecardPlan").implement({
  description: "The exact versions and settings of a run, fixed when it was submitted.",
  fields: (t) => ({
    dataset: t.expose("dataset", { type: PinnedVersionRef }),
    harness: t.expose("harness", { ...optional, description: "Null for recorded outputs." }),
    model: t.field({
      ...optional,
      description: "The harness's.",
      resolve: ({ harness }) => harness?.model,
    }),
    user: t.expose("user", {
      type: SimulatedUserRef,
      nullable: true,
      description: "Null when none is simulated.",
    }),
    judgeModel: t.expose("judgeModel", { ...optional, description: "That of inline judges." }),
    graders: t.field({
      type: "JSON",
      nullable: true,
      description: "Grader specs. Null: each case's own.",
      resolve: (plan) => choicesOf(plan).graders,
    }),
    addGraders: t.field({
      type: "JSON",
      description: "Grader specs that ran beside those.",
      resolve: (plan) => choicesOf(plan).addGraders,
    }),
    required: t.stringList({
      description: "The metrics that must pass for a case to pass.",
      resolve: ({ required }) => required ?? [],
    }),
    judges: t.field({
      type: [PinnedJudgeRef],
      resolve: ({ steps }) => steps.filter(({ list }) => list === "judges"),
    }),
    against: t.expose("against", {
      type: AgainstRef,
      nullable: true,
      description: "What pairwise judges compare with. Null if the run named nothing.",
    }),
    trials: t.exposeInt("trials"),
    concurrency: t.exposeInt("concurrency"),
    cache: t.exposeBoolean("cache"),
    reuseOutputs: t.boolean({ resolve: ({ reuseOutputs }) => reuseOutputs ?? false }),
    stopEarly: t.boolean({ resolve: ({ stopEarly }) => stopEarly ?? false }),
    seed: t.exposeInt("seed", orNull("Null without stopEarly.")),
    keepReasoning: t.boolean({ resolve: ({ keepReasoning }) => keepReasoning ?? false }),
    runtime: t.exposeString("runtime"),
  }),
});

const GraderKindRef = builder.objectRef<ScorerKind>("GraderKind").implement({
  fields: (t) => ({
    id: t.exposeString("id"),
    summary: t.exposeString("summary"),
    configSchema: t.field({
      type: "JSON",
      description: "A JSON Schema.",
      resolve: graderConfigJsonSchema,
    }),
  }),
});

builder.queryField("graderKinds", (t) =>
  t.field({ type: [GraderKindRef], role: "viewer", resolve: () => graderKinds }),
);
