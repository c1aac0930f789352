import { z } from "zod";
import { NotMeasured } from "../../scores/score.ts";
import { answerModes, type Reading } from "../answer-modes.ts";
import { acceptedAnswers, expectSchema } from "../evidence.ts";
import { defineGrader, groundTruth, passIf, quoted } from "../grader-kind.ts";
import { patternProblem } from "../pattern.ts";

export const answerMatch = defineGrader({
  id: "answer-match",
  summary: "Compares the output with the expected answer.",
  config: z
    .strictObject({
      mode: z
        .enum(["exact", "normalized", "contains", "regex", "last-number", "choice", "math"])
        .optional(),
      expect: expectSchema,
      require: z
        .enum(["any", "all"])
        .optional()
        .describe("How many of several answers must match. Left out: any."),
      ignoreCase: z.boolean().optional(),
    })
    .superRefine(({ mode, expect }, context) => {
      const searches = mode === "contains" || mode === "regex";
      for (const [index, answer] of [expect ?? []].flat().entries()) {
        const message =
          searches && answer.trim() === ""
            ? "Every output holds this. Give the text to look for."
            : mode === "regex" && patternProblem(answer);
        const path = Array.isArray(expect) ? ["expect", index] : ["expect"];
        if (message) context.addIssue({ code: "custom", path, message });
      }
    }),
  eachTurn: ({ expect }) => expect === undefined,
  plan: groundTruth,
  effort: ({ mode = "" }) => (["regex", "math"].includes(mode) ? "unbounded" : "by-size"),
  async grade({ mode = "exact", expect, require: needed, ignoreCase = false }, input) {
    const answers = acceptedAnswers(expect, input.case);
    const { output } = input.observation;
    const reading: Reading = answerModes[mode](output, ignoreCase, input.case.task);
    const all = needed === "all";
    const untold: NotMeasured[] = [];
    // One match settles "any", and one miss settles "all", whatever the other answers give.
    for (const answer of answers) {
      try {
        const matches = await reading.matches(answer);
        if (all && !matches) return passIf(false, reading.mismatch([answer]));
        if (!all && matches)
          return passIf(true, answers.length > 1 ? `It matches ${quoted(answer)}.` : undefined);
      } catch (error) {
        if (!(error instanceof NotMeasured)) throw error;
        untold.push(error);
      }
    }
    // An alternative that is not for this mode, such as "four" beside "4", is passed over.
    const doubt = untold.find(({ code }) => code !== "NOT_APPLICABLE");
    if (doubt || untold.length === answers.length || (all && untold[0])) throw doubt ?? untold[0];
    return all ? passIf(true) : passIf(false, reading.mismatch(answers));
  },
});
