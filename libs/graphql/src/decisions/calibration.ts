import type { PeopleAgreement } from "@scorecast/core";
import {
  type CalibrationDisagreement,
  calibrationOf,
  getResults,
  getScorecard,
  type JudgeCalibration,
  judgeCalibrations,
  type MetricCalibration,
  pageSize,
} from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { batched } from "../entity.ts";
import { versionRefs } from "../registry/registry-version.ts";
import { CaseResultRef } from "../scorecards/case-result.ts";
import { IntervalRef } from "../scorecards/summary.ts";

const CellRef = builder
  .objectRef<MetricCalibration["confusion"][number]>("ConfusionCell")
  .implement({
    fields: (t) => ({
      label: t.exposeString("label"),
      predicted: t.exposeString("predicted"),
      count: t.exposeInt("count"),
    }),
  });

const loadResult = batched(async (ids: readonly string[], { engine, actor }) => {
  const results = new Map((await getResults(engine, actor, ids)).map((each) => [each.id, each]));
  return ids.map((id) => results.get(id));
});

const DisagreementRef = builder
  .objectRef<CalibrationDisagreement>("CalibrationDisagreement")
  .implement({
    fields: (t) => ({
      caseId: t.exposeString("caseId"),
      trial: t.exposeInt("trial"),
      label: t.exposeString("label"),
      predicted: t.exposeString("predicted"),
      result: t.field({
        type: CaseResultRef,
        nullable: true,
        description: "Null if its scorecard has just been deleted.",
        resolve: ({ resultId }, _args, context) => loadResult(resultId, context),
      }),
    }),
  });

const PeopleRef = builder.objectRef<PeopleAgreement>("PeopleAgreement").implement({
  description: "How far people agree with each other, on the outputs that several have labelled.",
  fields: (t) => ({
    outputs: t.exposeInt("outputs"),
    agreement: t.exposeFloat("agreement", { description: "Between two people, on average." }),
    kappa: t.exposeFloat("kappa", orNull("Fleiss's. Null if undefined.")),
    interval: t.expose("interval", { type: IntervalRef, nullable: true, description: "Of kappa." }),
  }),
});

const CalibrationRef = builder.objectRef<MetricCalibration>("Calibration").implement({
  description: "A metric against people's labels. Each labelled output counts once.",
  fields: (t) => ({
    metric: t.exposeString("metric"),
    question: t.exposeString("question"),
    labelled: t.exposeInt("labelled", { description: "The outputs that the figures rest on." }),
    unmeasured: t.exposeInt("unmeasured", {
      description: "Labelled outputs with no score to set the label against.",
    }),
    tied: t.exposeInt("tied", { description: "Outputs left out, as their labels are tied." }),
    agreement: t.exposeFloat("agreement", orNull("Null over nothing.")),
    kappa: t.exposeFloat("kappa", orNull("Cohen's. Null if undefined.")),
    interval: t.expose("interval", { type: IntervalRef, nullable: true, description: "Of kappa." }),
    people: t.expose("people", {
      type: PeopleRef,
      nullable: true,
      description: "Null while no output has labels from two authors.",
    }),
    warnings: t.exposeStringList("warnings"),
    classes: t.exposeStringList("classes"),
    confusion: t.expose("confusion", { type: [CellRef] }),
    disagreementCount: t.int({ resolve: ({ disagreements }) => disagreements.length }),
    disagreements: t.field({
      type: [DisagreementRef],
      args: { first: t.arg.int({ description: "Default: all." }) },
      resolve: ({ disagreements }, { first }) =>
        first == null ? disagreements : disagreements.slice(0, pageSize(first)),
    }),
  }),
});

const JudgeCalibrationRef = builder.objectRef<JudgeCalibration>("JudgeCalibration").implement({
  fields: (t) => ({
    dataset: t.exposeString("dataset"),
    calibration: t.expose("calibration", { type: CalibrationRef }),
  }),
});

builder.objectField(versionRefs.judge, "calibrations", (t) =>
  t.field({
    type: [JudgeCalibrationRef],
    description:
      "Against people's labels, for each dataset that has labels on outputs that it judged.",
    resolve: (version, _args, { engine, actor }) => judgeCalibrations(engine, actor, version),
  }),
);

builder.queryField("calibration", (t) =>
  t.field({
    type: CalibrationRef,
    nullable: true,
    role: "viewer",
    description: "Null when there is no such scorecard, or none of its outputs has a label.",
    args: {
      scorecardId: t.arg.id({ required: true }),
      metric: t.arg.string({ required: true }),
      question: t.arg.string({
        description: "Default: the metric's own, and then the criterion's id or overall.",
      }),
    },
    async resolve(_root, { scorecardId, metric, question }, { engine, actor }) {
      const scorecard = await getScorecard(engine, actor, scorecardId);
      return scorecard && calibrationOf(engine, scorecard, metric, question);
    },
  }),
);
