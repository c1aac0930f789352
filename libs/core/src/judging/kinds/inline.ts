import { z } from "zod";
import { refSchema } from "../../parsing/common.ts";
import { judgeMetric } from "../../scores/metric-plan.ts";
import { checkJudging } from "../check-judging.ts";
import { judgingFields } from "../judging.ts";
import { rubricJudge } from "../rubric-judge.ts";

/** The grader `judge`: a model judge that is written in place. */
export const inlineJudge = rubricJudge({
  id: "judge",
  summary: "Asks the run's judge model, with a rubric or criteria written in place.",
  config: z
    .strictObject({
      ...judgingFields,
      model: refSchema.optional().describe("Left out: the run's `judgeModel`."),
    })
    .refine(
      ({ rubric, criteria, promptTemplate }) => rubric ?? criteria ?? promptTemplate,
      'Say how to judge: give "rubric", "criteria" or "promptTemplate".',
    )
    .superRefine((config, context) => {
      for (const { path, message } of checkJudging(config).issues)
        context.addIssue({ code: "custom", path: [path], message });
    }),
  metricName: (name) => judgeMetric(name ?? "inline"),
  asked: ({ model }) => ({ kind: "model", ref: model ?? null }),
});
