import type {
  CauseSummary,
  ConfidenceInterval,
  HistogramBin,
  LabelCount,
  MetricSummary,
  PairwiseSummary,
  TrialSummary,
  VerdictSummary,
} from "@scorecast/core";
import { builder, orNull } from "../builder.ts";

export const ScoreStatusEnum = builder.enumType("ScoreStatus", {
  values: ["MEASURED", "SKIPPED", "ERROR"] as const,
});

export const MetricUnitEnum = builder.enumType("MetricUnit", {
  values: ["RATIO", "USD", "SECONDS", "COUNT", "NUMBER"] as const,
});

export const MetricKindEnum = builder.enumType("MetricKind", {
  values: ["PASS_FAIL", "NUMERIC", "CATEGORICAL"] as const,
});

export const IntervalRef = builder.objectRef<ConfidenceInterval>("ConfidenceInterval").implement({
  description: "At 95%.",
  fields: (t) => ({ low: t.exposeFloat("low"), high: t.exposeFloat("high") }),
});

export const VerdictSummaryRef = builder.objectRef<VerdictSummary>("VerdictSummary").implement({
  fields: (t) => ({
    pass: t.exposeInt("pass"),
    fail: t.exposeInt("fail"),
    undecided: t.exposeInt("undecided"),
    passRate: t.exposeFloat(
      "passRate",
      orNull("Among the decided cases; null while there are none."),
    ),
    interval: t.expose("interval", { type: IntervalRef, nullable: true }),
  }),
});

const LabelCountRef = builder.objectRef<LabelCount>("LabelCount").implement({
  fields: (t) => ({ label: t.exposeString("label"), count: t.exposeInt("count") }),
});

const HistogramBinRef = builder.objectRef<HistogramBin>("HistogramBin").implement({
  description: "Holds values from low up to high. Only the last bin holds high itself.",
  fields: (t) => ({
    low: t.exposeFloat("low"),
    high: t.exposeFloat("high"),
    count: t.exposeInt("count"),
  }),
});

const PairwiseRef = builder.objectRef<PairwiseSummary>("PairwiseSummary").implement({
  fields: (t) => ({
    wins: t.exposeInt("wins"),
    ties: t.exposeInt("ties"),
    losses: t.exposeInt("losses"),
    orderChanged: t.exposeInt("orderChanged", {
      description: "The part of ties in which the two orders gave different answers.",
    }),
  }),
});

export const MetricSummaryRef = builder.objectRef<MetricSummary>("MetricSummary").implement({
  description: "Rates and means are over measured scores. Over none they are null.",
  fields: (t) => ({
    metric: t.exposeString("metric"),
    kind: t.expose("kind", { type: MetricKindEnum }),
    unit: t.expose("unit", { type: MetricUnitEnum }),
    parent: t.exposeString(
      "parent",
      orNull("The judge of a criterion, or the script of a named score."),
    ),
    lowerIsBetter: t.exposeBoolean("lowerIsBetter"),
    measured: t.exposeInt("measured"),
    skipped: t.exposeInt("skipped"),
    notApplicable: t.exposeInt("notApplicable", { description: "A part of skipped." }),
    errored: t.exposeInt("errored"),
    passed: t.exposeInt("passed", { nullable: true }),
    mean: t.exposeFloat("mean", { nullable: true }),
    passRate: t.exposeFloat("passRate", { nullable: true }),
    interval: t.expose("interval", {
      type: IntervalRef,
      nullable: true,
      description: "Around the pass rate of a PASS_FAIL metric, and the mean of a NUMERIC one.",
    }),
    histogram: t.expose("histogram", {
      type: [HistogramBinRef],
      nullable: true,
      description: "Only for NUMERIC.",
    }),
    distribution: t.expose("distribution", {
      type: [LabelCountRef],
      nullable: true,
      description: "Only for CATEGORICAL.",
    }),
    pairwise: t.expose("pairwise", {
      type: PairwiseRef,
      nullable: true,
      description: "Only for a pairwise judge, whose mean counts a win as 1 and a tie as 0.5.",
    }),
    mode: t.exposeString("mode", orNull("Only for CATEGORICAL.")),
  }),
});

export const TrialSummaryRef = builder.objectRef<TrialSummary>("TrialSummary").implement({
  fields: (t) => ({
    k: t.exposeInt("k"),
    passAtK: t.exposeFloat("passAtK", orNull("The chance that any of k trials passes.")),
    passAllK: t.exposeFloat("passAllK", orNull("The chance that all k pass.")),
  }),
});

export const ScoreCauseRef = builder.objectRef<CauseSummary>("ScoreCause").implement({
  fields: (t) => ({
    status: t.expose("status", { type: ScoreStatusEnum }),
    code: t.exposeString("code"),
    reason: t.exposeString("reason", { description: "That of one of the scores." }),
    metrics: t.exposeStringList("metrics"),
    count: t.exposeInt("count"),
  }),
});
