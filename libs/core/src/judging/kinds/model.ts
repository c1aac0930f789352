import { z } from "zod";
import { eachTurn } from "../../cases/turns.ts";
import { judgingFields, modelFields } from "../judging.ts";
import { rubricJudge } from "../rubric-judge.ts";

export const modelJudge = rubricJudge({
  id: "model",
  summary: "Asks a model to score each output by a rubric.",
  config: z.strictObject({ ...modelFields, ...judgingFields, eachTurn }),
  asked: ({ model, provider }) => ({ kind: "model", ref: model, provider }),
});
