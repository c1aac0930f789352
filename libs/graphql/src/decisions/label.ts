import {
  type CaseResult,
  type LabelChoices,
  type LabelProgress,
  type LabelRow,
  labelChoices,
  labelProgress,
  resultLabels,
  setLabels,
} from "@scorecast/engine";
import { builder } from "../builder.ts";
import { batched } from "../entity.ts";
import { resultOf } from "../problem.ts";
import { CaseResultRef } from "../scorecards/case-result.ts";
import { ScorecardRef } from "../scorecards/scorecard.ts";

const LabelRef = builder.objectRef<LabelRow>("CaseLabel").implement({
  fields: (t) => ({
    question: t.exposeString("question"),
    label: t.exposeString("label"),
    author: t.exposeString("author"),
    createdBy: t.exposeString("createdBy", { description: "The key that stored it." }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

const loadLabels = batched((results: readonly CaseResult[], { engine }) =>
  resultLabels(engine, results),
);

builder.objectField(CaseResultRef, "labels", (t) =>
  t.field({
    type: [LabelRef],
    description: "People's labels on this exact output.",
    resolve: (result, _args, context) => loadLabels(result, context),
  }),
);

const ChoicesRef = builder.objectRef<LabelChoices>("LabelChoices").implement({
  fields: (t) => ({
    metric: t.exposeString("metric"),
    question: t.exposeString("question"),
    description: t.exposeString("description", {
      nullable: true,
      description: "What the judge was asked. Null for a grader.",
    }),
    labels: t.exposeStringList("labels"),
  }),
});

builder.objectField(ScorecardRef, "labelChoices", (t) =>
  t.field({
    type: [ChoicesRef],
    description: "For each metric that can be calibrated, what people can answer.",
    resolve: (scorecard) => labelChoices(scorecard),
  }),
);

const ProgressRef = builder.objectRef<LabelProgress>("LabelProgress").implement({
  fields: (t) => ({
    labelled: t.exposeInt("labelled", { description: "Results whose output has the label." }),
    firstOpen: t.exposeInt("firstOpen", {
      nullable: true,
      description: "The skip of results that leads to the first output without it. Null if none.",
    }),
  }),
});

builder.objectField(ScorecardRef, "labelProgress", (t) =>
  t.field({
    type: ProgressRef,
    description: "How far one author has come with one question.",
    args: { question: t.arg.string({ required: true }), author: t.arg.string({ required: true }) },
    resolve: (scorecard, args, { engine }) => labelProgress(engine, scorecard, args),
  }),
);

const LabelInput = builder.inputType("CaseLabelInput", {
  description: "Its own question and author beat those of the request.",
  fields: (t) => ({
    caseId: t.string({ required: true }),
    trial: t.int({ description: "Needed when the outputs of the case's trials differ." }),
    label: t.string({ required: true }),
    question: t.string(),
    author: t.string(),
  }),
});

const LabelsInput = builder.inputType("LabelsSetInput", {
  fields: (t) => ({
    scorecardId: t.id({ required: true }),
    metric: t.string({
      description: "The labels are read as answers for this metric; default: the verdict.",
    }),
    question: t.string({ description: "Default: the criterion's id, else overall." }),
    author: t.string({ description: "Default: the name of the key." }),
    labels: t.field({ type: [LabelInput], required: true }),
  }),
});

const StoredRef = builder.objectRef<{ count: number }>("LabelsStored").implement({
  fields: (t) => ({ count: t.exposeInt("count") }),
});

const LabelsSetResult = resultOf("LabelsSetResult", StoredRef, ["InvalidSpec", "EntryNotFound"]);

builder.mutationField("labelsSet", (t) =>
  t.field({
    type: LabelsSetResult,
    role: "member",
    description: "Labels the outputs of a scorecard, all or nothing.",
    args: { input: t.arg({ type: LabelsInput, required: true }) },
    resolve: async (_root, { input }, { engine, actor }) => ({
      count: await setLabels(engine, actor, input),
    }),
  }),
);
