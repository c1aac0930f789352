import { z } from "zod";
import { eachTurn } from "../../cases/turns.ts";
import { idSchema, refSchema } from "../../parsing/common.ts";
import { judgingFields } from "../judging.ts";
import { rubricJudge } from "../rubric-judge.ts";

export const harnessJudge = rubricJudge({
  id: "harness",
  summary: "Gives the judging prompt to a program or a service, as its task.",
  config: z.strictObject({
    harness: refSchema,
    runtime: idSchema.optional(),
    ...judgingFields,
    eachTurn,
  }),
  asked: ({ harness }) => ({ kind: "harness", ref: harness }),
  runtime: ({ runtime }, producedOn) => runtime ?? producedOn ?? "default",
});
