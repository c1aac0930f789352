import { receivedOutputs } from "@scorecast/engine";
import { builder } from "../builder.ts";
import { ScorecardRef } from "./scorecard.ts";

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
