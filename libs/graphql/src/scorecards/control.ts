import {
  addOutputs,
  cancelScorecard,
  closeScorecard,
  deleteScorecard,
  pauseScorecard,
  receivedOutputs,
  resumeScorecard,
} from "@scorecast/engine";
import { builder } from "../builder.ts";
import { resultOf } from "../problem.ts";
import { budgetOf, given, RecordedOutputInput } from "./inputs.ts";
import { ScorecardRef } from "./scorecard.ts";

const ChangeResult = resultOf("ScorecardChangeResult", ScorecardRef, [
  "EntryNotFound",
  "InvalidSpec",
  "InvalidState",
]);

const DeletedRef = builder.objectRef<{ id: string }>("ScorecardDeleted").implement({
  fields: (t) => ({ id: t.exposeID("id") }),
});
const DeleteResult = resultOf("ScorecardDeleteResult", DeletedRef, [
  "EntryNotFound",
  "InvalidState",
]);

builder.mutationFields((t) => {
  const id = () => t.arg.id({ required: true });
  const simple = (description: string, change: typeof pauseScorecard) =>
    t.field({
      type: ChangeResult,
      role: "member",
      description,
      args: { id: id() },
      resolve: (_root, args, { engine, actor }) => change(engine, actor, args.id),
    });

  return {
    scorecardPause: simple("Calls in flight finish, and no new one starts.", pauseScorecard),
    scorecardCancel: simple("Aborts the calls and processes in flight.", cancelScorecard),
    scorecardClose: simple(
      "Ends an open scorecard's intake. Cases with no output are skipped.",
      closeScorecard,
    ),
    scorecardResume: t.field({
      type: ChangeResult,
      role: "member",
      args: {
        id: id(),
        budgetUsd: t.arg.float({ description: "The new total, what is spent included." }),
        noBudget: t.arg.boolean({ description: "Lifts the budget." }),
      },
      resolve: (_root, args, { engine, actor }) =>
        resumeScorecard(engine, actor, args.id, budgetOf(args)),
    }),
    scorecardOutputsAdd: t.field({
      type: ChangeResult,
      role: "member",
      description:
        "For an open scorecard. The same output may be sent again; another one is refused.",
      args: { id: id(), outputs: t.arg({ type: [RecordedOutputInput], required: true }) },
      resolve: (_root, args, { engine, actor }) =>
        addOutputs(engine, actor, args.id, args.outputs.map(given)),
    }),
    scorecardDelete: t.field({
      type: DeleteResult,
      role: "member",
      args: { id: id() },
      resolve: (_root, args, { engine, actor }) => deleteScorecard(engine, actor, args.id),
    }),
  };
});

const ReceivedOutputRef = builder
  .objectRef<{ caseId: string; trial: number }>("ReceivedOutput")
  .implement({
    fields: (t) => ({ caseId: t.exposeString("caseId"), trial: t.exposeInt("trial") }),
  });

builder.objectFields(ScorecardRef, (t) => ({
  receivedOutputs: t.field({
    type: [ReceivedOutputRef],
    description: "The trials of these cases, at most 500, that have an output, scored or not.",
    args: { caseIds: t.arg.stringList({ required: true }) },
    resolve: (scorecard, { caseIds }, { engine }) => receivedOutputs(engine, scorecard, caseIds),
  }),
}));
