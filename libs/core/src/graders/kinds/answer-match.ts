import { z } from "zod";
import { acceptedAnswers, expectSchema, normalizedWords } from "../evidence.ts";
import { defineGrader, groundTruth, notApplicable, passIf, quoted } from "../grader-kind.ts";
import { patternCompiler, patternProblem } from "../pattern.ts";
import { lastNumber, pickedChoice } from "../read-answer.ts";

const plain = (text: string) => text.replaceAll("\r\n", "\n").normalize("NFC").trim();

/** The modes that read one answer from each side, and compare the two. */
const readers = {
  exact: { what: "answer", read: plain },
  normalized: { what: "answer", read: (t: string) => normalizedWords(t).join(" ") || plain(t) },
  "last-number": { what: "number", read: lastNumber },
  choice: { what: "choice", read: pickedChoice },
};

export const answerMatch = defineGrader({
  id: "answer-match",
  summary: "Compares the output with the expected answer.",
  config: z
    .strictObject({
      mode: z
        .enum(["exact", "normalized", "contains", "regex", "last-number", "choice"])
        .optional(),
      expect: expectSchema,
      ignoreCase: z.boolean().optional(),
    })
    .superRefine(({ mode, expect }, context) => {
      const searches = mode === "contains" || mode === "regex";
      const message =
        searches && expect?.trim() === ""
          ? "Every output holds this. Give the text to look for."
          : mode === "regex" && expect && patternProblem(expect);
      if (message) context.addIssue({ code: "custom", path: ["expect"], message });
    }),
  plan: groundTruth,
  async grade({ mode = "exact", expect, ignoreCase }, input) {
    const answers = acceptedAnswers(expect, input.case);
    const { output } = input.observation;
    const fold = (text: string) => (ignoreCase ? text.toLowerCase() : text);
    const listed = (texts: string[]) => texts.slice(0, 5).map(quoted).join(" or ");

    if (mode === "contains") {
      const text = fold(plain(output));
      const found = answers.some((answer) => text.includes(fold(plain(answer))));
      return passIf(found, found ? undefined : `The output does not contain ${listed(answers)}.`);
    }
    if (mode === "regex") {
      const compile = await patternCompiler();
      const flags = ignoreCase ? "(?i)" : "";
      const found = answers.some((answer) => compile(flags + answer).test(output.trim()));
      return passIf(found, found ? undefined : `The output does not match ${listed(answers)}.`);
    }

    const { what, read } = readers[mode];
    const wanted = answers.flatMap((answer) => read(answer) ?? []);
    if (wanted.length === 0)
      notApplicable(`The expected answer ${listed(answers)} holds no ${what}. Use another mode.`);
    const given = read(output);
    if (given !== undefined && wanted.map(fold).includes(fold(given))) return passIf(true);
    const got = given === undefined ? `no ${what}` : quoted(given);
    return passIf(false, `Expected ${listed(wanted)}, and got ${got}.`);
  },
});
