import { z } from "zod";
import type { Observation } from "../harness/observation.ts";
import type { Case } from "../specs/case.ts";
import { noAnswerInTrace } from "../traces/trace-case.ts";
import { notApplicable } from "./grader-kind.ts";

const answerSchema = z.union([z.string(), z.number().transform(String)]);

export const expectSchema = z
  .union([...answerSchema.options, z.array(answerSchema).min(1).max(1000)])
  .optional()
  .describe("In place of each case's `expected`: an answer, or a list of them.");

/** The answers that count as right. A blank `expected` is an empty cell, not an answer. */
export function acceptedAnswers(expect: string | string[] | undefined, graded: Case): string[] {
  if (expect !== undefined) return [expect].flat();
  const answers = [graded.expected ?? "", ...(graded.alternatives ?? [])].filter((a) => a.trim());
  if (answers.length > 0) return answers;
  return notApplicable('The case has no expected answer. Add "expected", or set config.expect.');
}

export function toolCallsOf(observation: Observation) {
  const { trace, traceIsEmpty, noAnswer } = observation;
  // Where the model's replies were not recorded, neither were its calls.
  if (noAnswer && !trace.some(({ type }) => type === "tool_call"))
    throw noAnswerInTrace(observation);
  if (trace.length === 0 && !traceIsEmpty)
    notApplicable('The output came with no trace. Have the harness deliver a "trace".');
  return trace.filter((event) => event.type === "tool_call");
}
