import {
  type EvalEstimate,
  type EvalStarted,
  estimateEval,
  rescoreScorecard,
  retryScorecard,
  type ScorecardEstimate,
  type Started,
  startEval,
  startScorecard,
} from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { resultOf } from "../problem.ts";
import { budgetOf, RescoreInput, runSpecOf, StartInput } from "./inputs.ts";
import { ScorecardRef } from "./scorecard.ts";

const StartedRef = builder.objectRef<Started>("ScorecardStarted").implement({
  fields: (t) => ({
    scorecard: t.expose("scorecard", { type: ScorecardRef }),
    warnings: t.exposeStringList("warnings"),
  }),
});

const EvalStartedRef = builder.objectRef<EvalStarted>("EvalStarted").implement({
  fields: (t) => ({
    scorecards: t.expose("scorecards", { type: [ScorecardRef] }),
    warnings: t.exposeStringList("warnings"),
  }),
});

const EstimateRef = builder.objectRef<ScorecardEstimate>("ScorecardEstimate").implement({
  description: "From a sample of the cases. Cache hits and second asks are left out.",
  fields: (t) => ({
    name: t.exposeString("name"),
    cases: t.exposeInt("cases"),
    trials: t.exposeInt("trials"),
    harnessRuns: t.exposeInt("harnessRuns"),
    judgeCalls: t.exposeInt("judgeCalls"),
    inputTokens: t.exposeFloat("inputTokens"),
    outputTokens: t.exposeFloat("outputTokens"),
    judgeCostUsd: t.exposeFloat("judgeCostUsd", orNull("Null when a judge's model has no price.")),
    userCalls: t.exposeInt("userCalls", {
      description: "The simulated user's, if it uses all its turns.",
    }),
    userCostUsd: t.exposeFloat("userCostUsd", orNull("Null when its price is unknown.")),
    harnessInputTokens: t.exposeFloat(
      "harnessInputTokens",
      orNull("Null for a harness that is no model."),
    ),
    harnessOutputTokens: t.exposeFloat(
      "harnessOutputTokens",
      orNull("Null for a harness that is no model."),
    ),
    harnessCostUsd: t.exposeFloat(
      "harnessCostUsd",
      orNull("Null for a harness that is no model, or whose model has no price."),
    ),
    costUsd: t.exposeFloat(
      "costUsd",
      orNull("Of the harness and the scorers together. Null when either is unknown."),
    ),
  }),
});

const EvalEstimateRef = builder.objectRef<EvalEstimate>("EvalEstimate").implement({
  fields: (t) => ({
    runs: t.expose("runs", { type: [EstimateRef] }),
    warnings: t.exposeStringList("warnings"),
  }),
});

export const StartResult = resultOf("ScorecardStartResult", StartedRef, [
  "InvalidSpec",
  "EntryNotFound",
]);
const EvalStartResult = resultOf("EvalStartResult", EvalStartedRef, [
  "InvalidSpec",
  "EntryNotFound",
  "VersionConflict",
]);
const EvalEstimateResult = resultOf("EvalEstimateResult", EvalEstimateRef, [
  "InvalidSpec",
  "EntryNotFound",
  "VersionConflict",
]);

builder.mutationFields((t) => ({
  scorecardStart: t.field({
    type: StartResult,
    role: "member",
    args: { input: t.arg({ type: StartInput, required: true }) },
    resolve: (_root, { input }, { engine, actor }) =>
      startScorecard(engine, actor, runSpecOf(input)),
  }),
  evalStart: t.field({
    type: EvalStartResult,
    role: "member",
    description:
      "Registers a bundle and starts runs on it. If anything is wrong, nothing is stored. Bare ids mean the bundle's entries. Paths of issues read like judges[0].rubric or runs[0].graders[1].",
    args: {
      bundle: t.arg({ type: "JSON", required: true }),
      runs: t.arg({ type: [StartInput], required: true }),
    },
    resolve: (_root, { bundle, runs }, { engine, actor }) =>
      startEval(engine, actor, { bundle, runs: runs.map(runSpecOf) }),
  }),
  evalEstimate: t.field({
    type: EvalEstimateResult,
    role: "member",
    description: "The dry run of evalStart. It stores nothing and calls no model.",
    args: { bundle: t.arg({ type: "JSON" }), runs: t.arg({ type: [StartInput], required: true }) },
    resolve: (_root, { bundle, runs }, { engine, actor }) =>
      estimateEval(engine, actor, { bundle, runs: runs.map(runSpecOf) }),
  }),
  scorecardRescore: t.field({
    type: StartResult,
    role: "member",
    description: "A new scorecard: another plan over the stored outputs.",
    args: { input: t.arg({ type: RescoreInput, required: true }) },
    resolve: (_root, { input: { id, bundle, ...settings } }, { engine, actor }) =>
      rescoreScorecard(engine, actor, id, { bundle, settings: runSpecOf(settings) }),
  }),
  scorecardRetry: t.field({
    type: StartResult,
    role: "member",
    description: "A new scorecard that keeps the measured scores and tries the rest again.",
    args: {
      id: t.arg.id({ required: true }),
      budgetUsd: t.arg.float({ description: "By default, the first scorecard's." }),
      noBudget: t.arg.boolean({ description: "Lifts that budget." }),
      idempotencyKey: t.arg.string(),
    },
    resolve: (_root, args, { engine, actor }) =>
      retryScorecard(engine, actor, args.id, {
        budgetUsd: budgetOf(args),
        idempotencyKey: args.idempotencyKey ?? undefined,
      }),
  }),
}));
