import type { GateComparison, MetricDifference } from "@scorecast/core";
import {
  type ComparedPair,
  type Comparison,
  comparedPairs,
  compareStored,
  getScorecard,
} from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { connectionOf, pageArgs } from "../connection.ts";
import { CaseResultRef } from "../scorecards/case-result.ts";
import { GateRef } from "../scorecards/scorecard.ts";
import { IntervalRef, MetricUnitEnum } from "../scorecards/summary.ts";

export const ConclusionEnum = builder.enumType("DifferenceConclusion", {
  values: ["BETTER", "WORSE", "UNCLEAR"] as const,
});

export const CaseChangeEnum = builder.enumType("CaseChange", {
  values: ["IMPROVED", "REGRESSED"] as const,
});

const mean = { nullable: true, description: "Null for labels, and over no pairs." } as const;

export const DifferenceRef = builder.objectRef<MetricDifference>("MetricDifference").implement({
  description: "Every figure is over the pairs that were measured on both sides.",
  fields: (t) => ({
    metric: t.exposeString("metric", orNull("Null for the verdicts.")),
    unit: t.expose("unit", { type: MetricUnitEnum }),
    paired: t.exposeInt("paired"),
    baseline: t.exposeFloat("baseline", mean),
    candidate: t.exposeFloat("candidate", mean),
    delta: t.exposeFloat("delta", mean),
    interval: t.expose("interval", { type: IntervalRef, nullable: true, description: "Of delta." }),
    improved: t.exposeInt("improved"),
    regressed: t.exposeInt("regressed"),
    pValue: t.exposeFloat("pValue", orNull("Two-sided. Null when nothing could be tested.")),
    conclusion: t.expose("conclusion", { type: ConclusionEnum }),
    casesNeeded: t.exposeInt(
      "casesNeeded",
      orNull("To show a difference of this size. Null unless it is unclear."),
    ),
    summary: t.exposeString("summary", { description: "In plain words." }),
  }),
});

const PairRef = builder.objectRef<ComparedPair>("ComparedPair").implement({
  description: "One case on both sides, with a result for each trial.",
  fields: (t) => ({
    change: t.expose("change", {
      type: CaseChangeEnum,
      nullable: true,
      description: "Null when it did not change, or one side is unmeasured.",
    }),
    baseline: t.expose("baseline", { type: [CaseResultRef] }),
    candidate: t.expose("candidate", { type: [CaseResultRef] }),
  }),
});

const PairConnection = connectionOf(PairRef);

export const ComparisonRef = builder.objectRef<Comparison>("ScorecardComparison").implement({
  fields: (t) => ({
    cases: t.exposeInt("cases", { description: "The settled cases of the side that has more." }),
    paired: t.exposeInt("paired", {
      description:
        "Cases with a partner. Those that are decided on both sides are verdicts.paired.",
    }),
    unpaired: t.exposeInt("unpaired", { description: "Cases of either side with no partner." }),
    verdicts: t.expose("verdicts", { type: DifferenceRef }),
    metrics: t.expose("metrics", { type: [DifferenceRef] }),
    warnings: t.exposeStringList("warnings"),
    pairs: t.field({
      type: PairConnection,
      description: "By verdict, or by one metric. Without a change, all of them.",
      args: {
        change: t.arg({ type: CaseChangeEnum }),
        metric: t.arg.string(),
        ...pageArgs(t.arg),
      },
      resolve: (comparison, args, { engine }) => comparedPairs(engine, comparison, args),
    }),
  }),
});

builder.queryField("scorecardComparison", (t) =>
  t.field({
    type: ComparisonRef,
    nullable: true,
    role: "viewer",
    description: "Null when either scorecard does not exist.",
    args: { baselineId: t.arg.id({ required: true }), candidateId: t.arg.id({ required: true }) },
    async resolve(_root, { baselineId, candidateId }, { engine, actor }) {
      const baseline = await getScorecard(engine, actor, baselineId);
      const candidate = await getScorecard(engine, actor, candidateId);
      return baseline && candidate && compareStored(engine, baseline, candidate);
    },
  }),
);

const GateComparisonRef = builder.objectRef<GateComparison>("ScorecardGateComparison").implement({
  description: "The comparison that the gate was decided by. It outlasts the baseline.",
  fields: (t) => ({
    baselineName: t.exposeString("baselineName"),
    cases: t.exposeInt("cases", { description: "The settled cases of the side that has more." }),
    unpaired: t.exposeInt("unpaired", { description: "Cases of either side with no partner." }),
    verdicts: t.expose("verdicts", { type: DifferenceRef }),
    metrics: t.expose("metrics", { type: [DifferenceRef] }),
    warnings: t.exposeStringList("warnings"),
    regressedCases: t.exposeStringList("regressedCases", {
      description: "The ids of the first 20 cases whose verdict regressed.",
    }),
  }),
});

builder.objectField(GateRef, "comparison", (t) =>
  t.expose("comparison", {
    type: GateComparisonRef,
    nullable: true,
    description: "Null with no baseline, and for a gate that release 0.1.0 decided.",
  }),
);
