import type { CorrectedDifference, CorrectedRate, Estimate } from "@scorecast/core";
import {
  type Correction,
  correctComparison,
  correctionOf,
  correctionsOf,
  type DifferenceCorrection,
} from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { ScorecardRef } from "../scorecards/scorecard.ts";
import { IntervalRef } from "../scorecards/summary.ts";
import { ComparisonRef, ConclusionEnum } from "./comparison.ts";

const RateRef = builder.objectRef<Estimate>("RateEstimate").implement({
  fields: (t) => ({
    rate: t.exposeFloat("rate"),
    interval: t.expose("interval", { type: IntervalRef }),
  }),
});

const weight = { description: "How far the metric's scores were leaned on, from 0 to 1." };
const toHalve = {
  nullable: true,
  description: "About how many more labels would halve the interval. Null if it takes more cases.",
} as const;
const reason = { nullable: true, description: "Why corrected is null, and the remedy." } as const;

const CorrectedRateRef = builder.objectRef<CorrectedRate>("CorrectedRate").implement({
  description: "The pass rate that people would have given, from their labels of a random sample.",
  fields: (t) => ({
    rate: t.exposeFloat("rate"),
    interval: t.expose("interval", { type: IntervalRef }),
    labelled: t.exposeInt("labelled"),
    weight: t.exposeFloat("weight", weight),
    labelsAlone: t.expose("labelsAlone", { type: RateRef }),
    sensitivity: t.expose("sensitivity", {
      type: RateRef,
      nullable: true,
      description:
        "Of the outputs that people passed, the share that the metric did. Null if none.",
    }),
    specificity: t.expose("specificity", {
      type: RateRef,
      nullable: true,
      description:
        "Of the outputs that people failed, the share that the metric did. Null if none.",
    }),
    labelsToHalve: t.exposeInt("labelsToHalve", toHalve),
  }),
});

const CorrectionRef = builder.objectRef<Correction>("RateCorrection").implement({
  fields: (t) => ({
    metric: t.exposeString("metric"),
    judged: t.expose("judged", {
      type: RateRef,
      nullable: true,
      description: "The metric's own pass rate. Null if it has none.",
    }),
    corrected: t.expose("corrected", { type: CorrectedRateRef, nullable: true }),
    reason: t.exposeString("reason", reason),
    drawable: t.exposeBoolean("drawable", { description: "Whether there is a sample to label." }),
    sampled: t.int({
      description: "The labelled outputs that count as a random sample.",
      resolve: ({ sample }) => sample.length,
    }),
    firstOpenAt: t.exposeInt(
      "firstOpenAt",
      orNull("For reviewStep: the sample's first place with no label. Null if there is none."),
    ),
    warnings: t.exposeStringList("warnings"),
  }),
});

builder.objectFields(ScorecardRef, (t) => ({
  correction: t.field({
    type: CorrectionRef,
    args: {
      metric: t.arg.string({ required: true }),
      question: t.arg.string({ description: "As for calibration." }),
    },
    resolve: (scorecard, { metric, question }, { engine }) =>
      correctionOf(engine, scorecard, metric, question),
  }),
  corrections: t.field({
    type: [CorrectionRef],
    description: "For each metric whose random sample somebody has begun to label.",
    resolve: (scorecard, _args, { engine }) => correctionsOf(engine, scorecard),
  }),
}));

const CorrectedDifferenceRef = builder
  .objectRef<CorrectedDifference>("CorrectedDifference")
  .implement({
    description: "The change in pass rate that people would have found.",
    fields: (t) => ({
      delta: t.exposeFloat("delta"),
      interval: t.expose("interval", { type: IntervalRef }),
      conclusion: t.expose("conclusion", { type: ConclusionEnum }),
      labelled: t.exposeInt("labelled", { description: "Pairs with a label on both sides." }),
      weight: t.exposeFloat("weight", weight),
      labelsToHalve: t.exposeInt("labelsToHalve", toHalve),
    }),
  });

const DifferenceCorrectionRef = builder
  .objectRef<DifferenceCorrection>("DifferenceCorrection")
  .implement({
    fields: (t) => ({
      metric: t.exposeString("metric"),
      judged: t.exposeFloat(
        "judged",
        orNull("The change in the metric's own pass rate. Null if corrected is."),
      ),
      corrected: t.expose("corrected", { type: CorrectedDifferenceRef, nullable: true }),
      reason: t.exposeString("reason", reason),
      warnings: t.exposeStringList("warnings"),
    }),
  });

builder.objectField(ComparisonRef, "corrections", (t) =>
  t.field({
    type: [DifferenceCorrectionRef],
    description: "For each shared metric whose random sample somebody has begun to label.",
    resolve: (comparison, _args, { engine }) => correctComparison(engine, comparison),
  }),
);
