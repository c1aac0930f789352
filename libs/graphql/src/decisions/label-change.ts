import {
  type LabelsStored,
  listLabelChanges,
  type MadeChange,
  setLabels,
  undoLabelChange,
  withdrawLabels,
} from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { connectionOf, pageArgs } from "../connection.ts";
import { resultOf } from "../problem.ts";
import { ChangeKindEnum } from "./label.ts";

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
    author: t.string({
      description: "To enter somebody else's labels. Default: the labels are one's own.",
    }),
    labels: t.field({ type: [LabelInput], required: true }),
    randomSample: t.boolean({
      description: "States that these outputs were drawn at random from the scorecard's.",
    }),
    drawn: t.boolean({ description: "These outputs came from reviewStep with sampleOf." }),
    dryRun: t.boolean({ description: "Count and warn, but store nothing." }),
  }),
});

const StoredRef = builder.objectRef<LabelsStored>("LabelsStored").implement({
  fields: (t) => ({
    count: t.exposeInt("count", { description: "The added, replaced and unchanged together." }),
    added: t.exposeInt("added"),
    replaced: t.exposeInt("replaced", { description: "Their authors had given another label." }),
    unchanged: t.exposeInt("unchanged"),
    changeId: t.exposeID("changeId", orNull("For labelChangeUndo. Null if nothing changed.")),
    warnings: t.exposeStringList("warnings"),
  }),
});

const LabelsSetResult = resultOf("LabelsSetResult", StoredRef, ["InvalidSpec", "EntryNotFound"]);

builder.mutationField("labelsSet", (t) =>
  t.field({
    type: LabelsSetResult,
    role: "member",
    description: "Labels the outputs of a scorecard, all or nothing.",
    args: { input: t.arg({ type: LabelsInput, required: true }) },
    resolve: (_root, { input }, { engine, actor }) => setLabels(engine, actor, input),
  }),
);

const several = { nullable: true, description: "Null if it bore on several." } as const;

const ChangeRef = builder.objectRef<MadeChange>("LabelChange").implement({
  description: "One request that changed labels.",
  fields: (t) => ({
    id: t.exposeID("id"),
    kind: t.expose("kind", { type: ChangeKindEnum }),
    dataset: t.exposeString("dataset"),
    question: t.exposeString("question", several),
    caseId: t.exposeString("caseId", several),
    stored: t.exposeInt("stored", { description: "The labels that it stored or brought back." }),
    ended: t.exposeInt("ended", { description: "The labels that it moved into the history." }),
    undone: t.exposeBoolean("undone"),
    mine: t.boolean({ resolve: ({ owner }, _args, { actor }) => owner === actor.id }),
    createdBy: t.exposeString("createdBy"),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

const ChangeConnection = connectionOf(ChangeRef);

builder.queryField("labelChanges", (t) =>
  t.field({
    type: ChangeConnection,
    role: "viewer",
    description: "Newest first.",
    args: {
      dataset: t.arg.string(),
      undoable: t.arg.boolean({ description: "Only one's own that have not been undone." }),
      ...pageArgs(t.arg),
    },
    resolve: (_root, args, { engine, actor }) => listLabelChanges(engine, actor, args),
  }),
);

const ChangeResult = resultOf("LabelChangeResult", ChangeRef, [
  "InvalidSpec",
  "EntryNotFound",
  "InvalidState",
]);

builder.mutationField("labelChangeUndo", (t) =>
  t.field({
    type: ChangeResult,
    role: "member",
    description: "Takes back one's own change; an admin, anyone's. What was changed since stays.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { engine, actor }) => undoLabelChange(engine, actor, id),
  }),
);

const OutputInput = builder.inputType("LabelledOutputInput", {
  fields: (t) => ({ caseId: t.string({ required: true }), trial: t.int() }),
});

const WithdrawInput = builder.inputType("LabelsWithdrawInput", {
  fields: (t) => ({
    scorecardId: t.id({ required: true }),
    question: t.string({ required: true }),
    output: t.field({ type: OutputInput, description: "Default: all outputs of the dataset." }),
    author: t.string({ description: "Default: one's own labels." }),
    ownerId: t.string({ description: "In place of author, where names repeat." }),
  }),
});

builder.mutationField("labelsWithdraw", (t) =>
  t.field({
    type: ChangeResult,
    role: "member",
    description: "Moves one author's labels into the history. Another's own labels need an admin.",
    args: { input: t.arg({ type: WithdrawInput, required: true }) },
    resolve: (_root, { input }, { engine, actor }) => withdrawLabels(engine, actor, input),
  }),
);
