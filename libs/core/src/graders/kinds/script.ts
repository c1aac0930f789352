import { z } from "zod";
import { exactJson } from "../../exact-json.ts";
import { timeoutSchema } from "../../parsing/common.ts";
import { specIssues } from "../../parsing/parse-spec.ts";
import { NotMeasured } from "../../scores/score.ts";
import { defineGrader, type Measurement } from "../grader-kind.ts";
import { lastJson } from "../last-json.ts";
import { commandFailure, sandboxSchema } from "../run-command.ts";
import { type CommandResult, outputTail } from "../workbench.ts";

const scoreSchema = z.object({
  metric: z
    .string()
    .regex(/^[^\p{Cc}\p{Cs}]{1,100}$/u, "Use 1 to 100 characters, on one line.")
    .nullish(),
  value: z.number(),
  pass: z.boolean().nullish(),
  label: z.string().min(1).max(200).nullish(),
  reason: z.string().nullish(),
});
const scoresSchema = z.array(scoreSchema).min(1).max(100);

export const script = defineGrader({
  id: "script",
  effort: () => "slight",
  summary: "Runs your own Python, JavaScript or TypeScript, which prints one score or several.",
  config: z
    .strictObject({
      language: z.enum(["python", "node"]),
      code: z.string().min(1).optional(),
      entrypoint: z.string().min(1).optional(),
      interpreter: z.string().min(1).optional(),
      image: z.string().min(1).optional().describe("Runs it in this image, with only the context."),
      timeoutSec: timeoutSchema.optional(),
      sandbox: sandboxSchema,
      authority: z.enum(["check", "ground-truth"]).optional(),
    })
    .refine(
      ({ code, entrypoint }) => (code === undefined) !== (entrypoint === undefined),
      'Give either "code" or "entrypoint".',
    )
    .refine(({ image, sandbox }) => image === undefined || sandbox !== false, {
      path: ["sandbox"],
      message: 'An image runs only in the sandbox. Remove "sandbox" or "image".',
    }),
  plan: ({ authority = "check" }) => ({ kind: null, unit: "NUMBER", authority }),
  files: ({ entrypoint, image }) => (entrypoint && !image ? [entrypoint] : []),
  async grade(config, { case: graded, observation, workbench }) {
    const { output, trace, snapshot, retrieved, context = graded.context } = observation;
    const given = exactJson({ case: graded, output, trace, snapshot, context, retrieved });
    const result = await workbench.runScript(config, given);
    if (result.exitCode !== 0) throw commandFailure("The script", result);
    return readScores(result);
  },
});

function readScores({ stdout, stderr }: CommandResult): Measurement[] {
  const invalid = (problem: string) =>
    new NotMeasured("SCRIPT_FAILED", `${problem}\n${outputTail(stderr)}`.trim());
  const printed = lastJson(stdout);
  if (printed === undefined)
    throw invalid('The script printed no valid JSON. End with a score, such as {"value": 1}.');
  const [issue] = specIssues(Array.isArray(printed) ? scoresSchema : scoreSchema, printed, [
    "score",
  ]);
  if (issue) throw invalid(`The script's result is not valid. ${issue.path}: ${issue.message}`);

  const scores = scoresSchema.parse([printed].flat()).map((score) => ({
    metric: score.metric ?? undefined,
    value: score.value,
    pass: score.pass ?? undefined,
    label: score.label ?? undefined,
    reason: score.reason?.slice(0, 10_000).toWellFormed(),
  }));
  if (new Set(scores.map(({ metric }) => metric)).size < scores.length)
    throw invalid('Two of the script\'s scores share a name. Give each its own "metric".');
  return scores.sort((a, b) => Number(a.metric !== undefined) - Number(b.metric !== undefined));
}
