import { distance } from "fastest-levenshtein";
import { z } from "zod";
import { unitSchema } from "../../parsing/common.ts";
import { acceptedAnswers, expectSchema } from "../evidence.ts";
import { atLeast, defineGrader, notApplicable } from "../grader-kind.ts";
import { normalizedWords, plainWords } from "../words.ts";

/** The harmonic mean of precision and recall, given how much two texts have in common. */
const fMeasure = (common: number, a: string[], b: string[]) => (2 * common) / (a.length + b.length);

/** As in SQuAD (Rajpurkar et al. 2016): the overlap of two bags of words. */
function tokenF1(output: string, expected: string): number {
  const [given, wanted] = [normalizedWords(output), normalizedWords(expected)];
  const left = new Map<string, number>();
  for (const word of wanted) left.set(word, (left.get(word) ?? 0) + 1);
  let common = 0;
  for (const word of given) {
    const count = left.get(word) ?? 0;
    if (count > 0) common++;
    left.set(word, count - 1);
  }
  return common && fMeasure(common, given, wanted);
}

/** Lin 2004: the longest common subsequence of words, with no stemming. */
function rougeL(output: string, expected: string): number {
  const [given, wanted] = [plainWords(output), plainWords(expected)];
  requireShort(given.length * wanted.length, 25e6);
  const row = new Uint32Array(wanted.length + 1);
  for (const word of given) {
    let diagonal = 0;
    for (let at = 1; at <= wanted.length; at++) {
      const above = row[at] ?? 0;
      row[at] = word === wanted[at - 1] ? diagonal + 1 : Math.max(above, row[at - 1] ?? 0);
      diagonal = above;
    }
  }
  const common = row[wanted.length] ?? 0;
  return common && fMeasure(common, given, wanted);
}

function editSimilarity(output: string, expected: string): number {
  requireShort(output.length * expected.length, 1e9);
  return 1 - distance(output, expected) / Math.max(output.length, expected.length);
}

/** These measures are quadratic, and would hold up the worker's other cases. */
function requireShort(pairs: number, limit: number): void {
  if (pairs > limit) notApplicable('The texts are too long for this metric. Use "token-f1".');
}

const measures = { "token-f1": tokenF1, "rouge-l": rougeL, "edit-similarity": editSimilarity };

export const textMetric = defineGrader({
  id: "text-metric",
  effort: () => "by-size",
  summary: "How close the output is to the expected answer: token F1, ROUGE-L or edit similarity.",
  config: z.strictObject({
    metric: z.enum(["token-f1", "rouge-l", "edit-similarity"]).optional(),
    threshold: unitSchema.optional(),
    expect: expectSchema,
  }),
  eachTurn: ({ expect }) => expect === undefined,
  plan: ({ threshold }) => ({
    kind: "NUMERIC",
    unit: "RATIO",
    authority: threshold === undefined ? "none" : "check",
  }),
  grade({ metric = "token-f1", threshold, expect }, input) {
    const output = input.observation.output.normalize("NFC").trim();
    const value = acceptedAnswers(expect, input.case)
      .map((answer) => answer.normalize("NFC").trim())
      .reduce((best, a) => Math.max(best, a === output ? 1 : measures[metric](output, a)), 0);
    return threshold === undefined ? { value } : { value, pass: atLeast(value, threshold) };
  },
});
