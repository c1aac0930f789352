import type { FlakyCase } from "@scorecast/core";
import { listFlakyCases, type Slice, sliceFields, slicesOf } from "@scorecast/engine";
import { builder } from "../builder.ts";
import { pageArgs } from "../connection.ts";
import { ScorecardRef } from "../scorecards/scorecard.ts";
import { MetricSummaryRef, TrialSummaryRef, VerdictSummaryRef } from "../scorecards/summary.ts";

const SliceRef = builder.objectRef<Slice>("ScorecardSlice").implement({
  fields: (t) => ({
    value: t.exposeString("value"),
    cases: t.exposeInt("cases", {
      description: "Settled or not. By a label: those with a trial that got it.",
    }),
    verdicts: t.expose("verdicts", { type: VerdictSummaryRef }),
    metrics: t.expose("metrics", { type: [MetricSummaryRef] }),
    trials: t.expose("trials", { type: [TrialSummaryRef] }),
  }),
});

const FlakyCaseRef = builder.objectRef<FlakyCase>("FlakyCase").implement({
  fields: (t) => ({
    caseId: t.exposeString("caseId"),
    pass: t.exposeInt("passed"),
    fail: t.exposeInt("failed"),
  }),
});

builder.objectFields(ScorecardRef, (t) => ({
  sliceFields: t.stringList({
    description: "What results can be sliced by: tag, metadata.<field> and label.<metric>.",
    resolve: (scorecard, _args, { engine }) => sliceFields(engine, scorecard),
  }),
  slices: t.field({
    type: [SliceRef],
    description: "The largest comes first. A case without the field is in none.",
    args: { by: t.arg.string({ required: true }) },
    resolve: (scorecard, { by }, { engine }) => slicesOf(engine, scorecard, by),
  }),
  flakyCases: t.field({
    type: [FlakyCaseRef],
    description: "Cases with both passed and failed trials, in dataset order.",
    args: { first: pageArgs(t.arg).first },
    resolve: (scorecard, { first }, { engine }) => listFlakyCases(engine, scorecard, first),
  }),
}));
