import type { PinnedJudge, Plan } from "@scorecast/core";
import { builder } from "../builder.ts";

export const PinnedVersionRef = builder
  .objectRef<{ name: string; version: string | null }>("PinnedVersion")
  .implement({
    fields: (t) => ({
      name: t.exposeString("name"),
      version: t.exposeString("version", {
        nullable: true,
        description: "Null for a raw model name.",
      }),
    }),
  });

const optional = { type: PinnedVersionRef, nullable: true } as const;

const PinnedJudgeRef = builder.objectRef<PinnedJudge>("PinnedJudge").implement({
  fields: (t) => ({
    name: t.exposeString("id", { description: "The id in its metrics." }),
    ref: t.string({ description: "As it was selected.", resolve: ({ ref, id }) => ref ?? id }),
    judge: t.expose("entry", { ...optional, description: "Null when it was not found." }),
    rubric: t.expose("rubric", optional),
    model: t.expose("model", optional),
    harness: t.expose("harness", optional),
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
    judgeModel: t.expose("judgeModel", { ...optional, description: "That of inline judges." }),
    graders: t.expose("graders", {
      type: "JSON",
      nullable: true,
      description: "Grader specs. Null: each case's own.",
    }),
    addGraders: t.field({
      type: "JSON",
      description: "Grader specs that ran beside those.",
      resolve: ({ addGraders }) => addGraders ?? [],
    }),
    required: t.stringList({
      description: "The metrics that must pass for a case to pass.",
      resolve: ({ required }) => required ?? [],
    }),
    judges: t.expose("judges", { type: [PinnedJudgeRef] }),
    trials: t.exposeInt("trials"),
    concurrency: t.exposeInt("concurrency"),
    cache: t.exposeBoolean("cache"),
    keepReasoning: t.boolean({ resolve: ({ keepReasoning }) => keepReasoning ?? false }),
    runtime: t.exposeString("runtime"),
  }),
});
