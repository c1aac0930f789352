import { inspect } from "node:util";
import type { Evaluation, EvaluationCase, ScorerArguments } from "@scorecast/client";
import {
  isRecord,
  jsonAsText,
  type RecordedScore,
  recordedScoresSchema,
  shortenMiddle,
} from "@scorecast/core";
import { z } from "zod";
import type { OutputInput } from "../run/open-scorecard.ts";

type Scorer = NonNullable<Evaluation["scorers"]>[string];

const observationSchema = z.object({
  output: z.unknown().optional(),
  trace: z.unknown().optional(),
  context: z.unknown().optional(),
  snapshot: z.unknown().optional(),
  retrieved: z.array(z.union([z.string(), z.int().transform(String)])).nullish(),
  costUsd: z.number().min(0).nullish(),
  durationMs: z.number().min(0).nullish(),
});

const describe = (error: unknown) =>
  shortenMiddle(error instanceof Error ? (error.stack ?? String(error)) : inspect(error), 4000);

export function failedOutput(
  { caseId, trial }: Pick<OutputInput, "caseId" | "trial">,
  reason: string,
): OutputInput {
  return { caseId, trial, failure: { code: "HARNESS_FAILED", reason, blame: "harness" } };
}

function observationOf(returned: unknown) {
  if (returned == null) throw new Error("The task returned nothing. Return its output.");
  // As it will be sent, and safe from later changes to the task's own objects.
  const value = typeof returned === "string" ? returned : JSON.parse(JSON.stringify(returned));
  // A RAG chain's usual result. Graded whole, its passages would count as part of the answer.
  if (isRecord(value) && typeof value.answer === "string" && "context" in value)
    value.output ??= value.answer;
  const isObservation =
    isRecord(value) && ["output", "trace", "retrieved"].some((key) => key in value);
  const { data, error } = observationSchema.safeParse(isObservation ? value : { output: value });
  if (error) throw new Error(`The task's result is not valid.\n${z.prettifyError(error)}`);
  return { ...data, output: data.output == null ? undefined : jsonAsText(data.output) };
}

async function score(metric: string, scorer: Scorer, scored: object): Promise<RecordedScore> {
  try {
    const result: unknown = await scorer(scored as ScorerArguments);
    const fields = isRecord(result)
      ? result
      : { [typeof result === "boolean" ? "pass" : "value"]: result };
    const [parsed] = recordedScoresSchema.safeParse([{ ...fields, metric }]).data ?? [];
    const error = `The scorer returned ${describe(result)}. Return a boolean, a finite number, { value, pass, label, reason } or { skip }.`;
    return parsed ?? { metric, error };
  } catch (error) {
    return { metric, error: describe(error) };
  }
}

const noOutput = 'The task returned no "output" for the scorer to read. Add one.';

/** One trial: the task, then the scorers. What they throw becomes part of the output. */
export async function runTask(
  { task, scorers = {} }: Pick<Evaluation, "task" | "scorers">,
  item: EvaluationCase,
  trial: number,
): Promise<OutputInput> {
  const key = { caseId: item.id, trial };
  const started = performance.now();
  let observation: ReturnType<typeof observationOf>;
  try {
    // A task may change what it is given, as by adding to the messages.
    observation = observationOf(await task(structuredClone(item), { trial }));
  } catch (error) {
    return failedOutput(key, describe(error));
  }
  observation.durationMs ??= performance.now() - started;

  const scored = { ...observation, case: item, expected: item.expected, trial };
  const unheard = observation.output === undefined && observation.trace != null;
  const scores: RecordedScore[] = [];
  for (const [metric, scorer] of Object.entries(scorers))
    scores.push(unheard ? { metric, error: noOutput } : await score(metric, scorer, scored));
  return { ...key, ...observation, scores: scores.length > 0 ? scores : undefined };
}
