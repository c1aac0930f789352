import { z } from "zod";
import type { Observation } from "../harness/observation.ts";
import type { Case } from "../specs/case.ts";
import { noAnswerInTrace } from "../traces/trace-case.ts";
import { notApplicable } from "./grader-kind.ts";

export const expectSchema = z
  .union([z.string(), z.number().transform(String)])
  .optional()
  .describe("In place of each case's `expected`.");

/** The answers that count as right. A blank `expected` is an empty cell, not an answer. */
export function acceptedAnswers(expect: string | undefined, graded: Case): string[] {
  if (expect !== undefined) return [expect];
  const answers = [graded.expected ?? "", ...(graded.alternatives ?? [])].filter((a) => a.trim());
  if (answers.length > 0) return answers;
  return notApplicable('The case has no expected answer. Add "expected", or set config.expect.');
}

export function toolCallNames({ trace, traceIsEmpty, noAnswer }: Observation): string[] {
  // Where the model's replies were not recorded, neither were its calls.
  if (noAnswer && !trace.some(({ type }) => type === "tool_call")) throw noAnswerInTrace();
  if (trace.length === 0 && !traceIsEmpty)
    notApplicable('The output came with no trace. Have the harness deliver a "trace".');
  return trace.flatMap((event) => (event.type === "tool_call" ? [event.name] : []));
}

/** Lower-case words, without punctuation or English articles. Numbers keep their sign and point. */
export function normalizedWords(text: string): string[] {
  const words =
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/['’]|(?<=\d),(?=\d{3})/g, "")
      .replaceAll("−", "-")
      .match(
        /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?<![\p{L}\p{N}])-(?=\d))?(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}]|(?<=\d)[./](?=\d)){1,1000}/gu,
      ) ?? [];
  const kept = words.filter((word) => word !== "a" && word !== "an" && word !== "the");
  // "A" may be the whole answer.
  return kept.length > 0 ? kept : words;
}
