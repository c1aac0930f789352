import type { GateComparison } from "@scorecast/core";
import { builder } from "../builder.ts";
import { GateRef } from "../scorecards/scorecard.ts";
import { DifferenceRef } from "./comparison.ts";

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
