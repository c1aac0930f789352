import { type CasesTaken, takeCases } from "@scorecast/engine";
import { builder } from "../builder.ts";
import { resultOf } from "../problem.ts";
import { ResultFilterInput } from "./case-result.ts";

const TakenRef = builder.objectRef<CasesTaken>("DatasetCasesTaken").implement({
  fields: (t) => ({
    created: t.exposeBoolean("created", {
      description:
        "The dataset is new, and they are its first version. Else they are in its draft.",
    }),
    added: t.exposeInt("added"),
    changed: t.exposeInt("changed"),
    unchanged: t.exposeInt("unchanged", { description: "The dataset had these already." }),
    withoutOutput: t.exposeInt("withoutOutput", {
      description: "Left out, as they have no output to expect.",
    }),
  }),
});

const TakeInput = builder.inputType("DatasetCasesTakeInput", {
  fields: (t) => ({
    name: t.string({ required: true, description: "The dataset, which is created if need be." }),
    scorecardId: t.id({ required: true }),
    caseIds: t.stringList({ description: "By default, the cases that the filter lets through." }),
    trial: t.int({ description: "With caseIds: whose output is meant. By default 0." }),
    filter: t.field({ type: ResultFilterInput }),
    outputAsExpected: t.boolean(),
  }),
});

builder.mutationField("datasetCasesTake", (t) =>
  t.field({
    type: resultOf("DatasetCasesTakeResult", TakenRef, ["InvalidSpec", "EntryNotFound"]),
    role: "member",
    description:
      "Puts a scorecard's cases in a dataset's draft, unless it has their input already.",
    args: { input: t.arg({ type: TakeInput, required: true }) },
    resolve: (_root, { input }, { engine, actor }) => takeCases(engine, actor, input),
  }),
);
