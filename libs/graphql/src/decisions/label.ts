import {
  type CaseResult,
  isOwnLabel,
  type LabelChoices,
  type LabelProgress,
  type LabelRow,
  labelChoices,
  labelProgress,
  type PastLabelRow,
  type ReviewStep,
  resultLabels,
  resultPastLabels,
  reviewStep,
  sampleStep,
} from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { batched } from "../entity.ts";
import { CaseResultRef } from "../scorecards/case-result.ts";
import { ScorecardRef } from "../scorecards/scorecard.ts";

const LabelRef = builder.objectRef<LabelRow>("CaseLabel").implement({
  fields: (t) => ({
    question: t.exposeString("question"),
    label: t.exposeString("label"),
    author: t.exposeString("author"),
    ownerId: t.string({
      nullable: true,
      description: "The person or key whose own label it is. Null if it was entered under a name.",
      resolve: ({ owner }) => owner || null,
    }),
    mine: t.boolean({ resolve: (label, _args, { actor }) => isOwnLabel(actor, label) }),
    createdBy: t.exposeString("createdBy", { description: "The person or key that stored it." }),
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

export const ChangeKindEnum = builder.enumType("LabelChangeKind", {
  values: ["SET", "WITHDRAW", "UNDO"] as const,
});

const PastLabelRef = builder.objectRef<PastLabelRow>("PastLabel").implement({
  fields: (t) => ({
    label: t.field({ type: LabelRef, resolve: (label) => label }),
    endedWith: t.expose("endedWith", {
      type: ChangeKindEnum,
      description: "SET: it was replaced.",
    }),
    endedBy: t.exposeString("endedBy"),
    endedAt: t.expose("endedAt", { type: "DateTime" }),
  }),
});

const loadPastLabels = batched((results: readonly CaseResult[], { engine }) =>
  resultPastLabels(engine, results),
);

builder.objectField(CaseResultRef, "pastLabels", (t) =>
  t.field({
    type: [PastLabelRef],
    description: "The labels that this output no longer has, oldest first.",
    resolve: (result, _args, context) => loadPastLabels(result, context),
  }),
);

const ChoicesRef = builder.objectRef<LabelChoices>("LabelChoices").implement({
  fields: (t) => ({
    metric: t.exposeString("metric"),
    question: t.exposeString("question", { description: "Shared with other judges' metrics." }),
    ownQuestion: t.exposeString("ownQuestion", { description: "For labels that serve it alone." }),
    description: t.exposeString(
      "description",
      orNull("What the judge was asked. Null for a grader."),
    ),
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
    firstOpen: t.exposeInt(
      "firstOpen",
      orNull("The skip of results that leads to the first output without it. Null if none."),
    ),
    firstOpenAt: t.exposeInt("firstOpenAt", orNull("That output's place for reviewStep.")),
  }),
});

builder.objectField(ScorecardRef, "labelProgress", (t) =>
  t.field({
    type: ProgressRef,
    description: "How far one author has come with one question.",
    args: {
      question: t.arg.string({ required: true }),
      author: t.arg.string({ description: "Everyone of this name. Default: whoever asks." }),
    },
    resolve: (scorecard, args, { engine, actor }) => labelProgress(engine, actor, scorecard, args),
  }),
);

const StepRef = builder.objectRef<ReviewStep>("ReviewStep").implement({
  fields: (t) => ({
    at: t.exposeInt("at", { description: "From 0. It stays the same while a run goes on." }),
    previous: t.exposeInt("previous", orNull("Null at the first.")),
    next: t.exposeInt("next", orNull("Null at the last so far.")),
    result: t.expose("result", { type: CaseResultRef }),
  }),
});

builder.objectField(ScorecardRef, "reviewStep", (t) =>
  t.field({
    type: StepRef,
    nullable: true,
    description: "The result at this place, or the nearest that there is. Null if there is none.",
    args: {
      at: t.arg.int({ required: true }),
      sampleOf: t.arg.string({
        description: "A metric: go through its random sample, past what anyone has labelled.",
      }),
      question: t.arg.string({ description: "For sampleOf, as for calibration." }),
    },
    resolve: (scorecard, { at, sampleOf, question }, { engine }) =>
      sampleOf == null
        ? reviewStep(engine, scorecard, at)
        : sampleStep(engine, scorecard, at, sampleOf, question),
  }),
);
