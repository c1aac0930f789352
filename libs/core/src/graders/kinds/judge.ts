import { checkJudging } from "../../judging/check-judging.ts";
import { inlineJudgeSchema } from "../../specs/judge.ts";
import { defineGrader } from "../grader-kind.ts";

export const judge = defineGrader({
  id: "judge",
  summary: "Asks the run's judge model, with a rubric or criteria written in place.",
  config: inlineJudgeSchema
    .refine(
      ({ rubric, criteria, promptTemplate }) => rubric ?? criteria ?? promptTemplate,
      'Say how to judge: give "rubric", "criteria" or "promptTemplate".',
    )
    .superRefine((config, context) => {
      for (const { path, message } of checkJudging(config).issues)
        context.addIssue({ code: "custom", path: [path], message });
    }),
  plan: () => ({ kind: "NUMERIC", unit: "RATIO", authority: "judge" }),
  grade() {
    throw new Error("An inline judge is run by the judge composer, like every other judge.");
  },
});
