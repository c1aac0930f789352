import { z } from "zod";
import { usersDiffer } from "./conversations/simulated-user.ts";
import { isRecord } from "./json.ts";
import { parseSpec } from "./parsing/parse-spec.ts";
import { formatPath, InvalidSpec } from "./problems.ts";
import type { MetricPlan } from "./scores/metric-plan.ts";
import type { UnmeasuredScore } from "./scores/score.ts";
import { compareScorecards, type ScorecardComparison } from "./statistics/index.ts";
import { carriedWarnings } from "./warnings/carried-warnings.ts";

export const savedFormat = "scorecast-scorecard/1";

const scoreSchema = z.discriminatedUnion("status", [
  z.object({
    metric: z.string(),
    status: z.literal("MEASURED"),
    value: z.number(),
    pass: z.boolean().optional(),
    label: z.string().optional(),
  }),
  z.object({
    metric: z.string(),
    status: z.enum(["SKIPPED", "ERROR"]),
    code: z.string() as z.ZodType<UnmeasuredScore["code"]>,
    reason: z.string(),
  }),
]);

const metricSchema: z.ZodType<MetricPlan> = z.object({
  metric: z.string(),
  kind: z.enum(["PASS_FAIL", "NUMERIC", "CATEGORICAL"]).nullable(),
  unit: z.enum(["RATIO", "USD", "SECONDS", "COUNT", "NUMBER"]),
  authority: z.enum(["ground-truth", "check", "judge", "none"]),
  parent: z.string().optional(),
  labels: z.array(z.object({ label: z.string(), value: z.number() })).optional(),
  lowerIsBetter: z.boolean().optional(),
});

/** A scorecard as a file: what a comparison needs, for a machine with no database. */
export const savedScorecardSchema = z.object({
  format: z.literal(savedFormat),
  id: z.string(),
  name: z.string(),
  status: z.string(),
  datasetHash: z.string(),
  judges: z.array(z.object({ metric: z.string(), hash: z.string() })),
  metrics: z.array(metricSchema),
  required: z.array(z.string()).optional(),
  /** The hash of the outputs that its pairwise judges compared with. */
  against: z.string().optional(),
  /** The hash of its simulated user. */
  user: z.string().optional(),
  /** Those that bear on its figures. */
  warnings: z.array(z.string()).optional(),
  stoppedEarly: z.boolean().optional(),
  filesHashed: z.boolean().optional(),
  cases: z.array(
    z.object({
      caseId: z.string(),
      inputHash: z.string(),
      filesHash: z.string().optional(),
      trials: z.array(
        z.object({ verdict: z.enum(["PASS", "FAIL", "UNDECIDED"]), scores: z.array(scoreSchema) }),
      ),
    }),
  ),
});
export type SavedScorecard = z.infer<typeof savedScorecardSchema>;
export type SavedHeader = Omit<SavedScorecard, "cases">;

export function parseSaved(value: unknown, at: readonly PropertyKey[] = []): SavedScorecard {
  if (isRecord(value) && value.format === savedFormat)
    return parseSpec(savedScorecardSchema, value, at);
  throw InvalidSpec.at(
    formatPath(at),
    `This is not a saved scorecard (${savedFormat}). Write one with --save; the output of --json holds no cases.`,
  );
}

export function compareSaved(baseline: SavedScorecard, candidate: SavedScorecard) {
  return withCaveats(compareScorecards(baseline, candidate), baseline, candidate);
}

/** Adds a warning for each way in which the two did not measure the same, and each side's own. */
export function withCaveats(
  comparison: ScorecardComparison,
  baseline: SavedHeader,
  candidate: SavedHeader,
): ScorecardComparison {
  const warnings = Object.entries({ baseline, candidate })
    .filter(([, { status }]) => status !== "COMPLETED")
    .map(
      ([side, { status }]) =>
        `The ${side} is ${status.toLowerCase()}: only its settled cases count.`,
    );
  if (baseline.datasetHash !== candidate.datasetHash) {
    warnings.push(
      "The datasets differ in content. Cases are paired by their input, but expected answers or metadata may have changed.",
    );
  }
  for (const { metric, hash } of candidate.judges) {
    if (baseline.judges.some((judge) => judge.metric === metric && judge.hash !== hash)) {
      warnings.push(
        `${metric} differs in content (rubric, prompt or model), so a difference may be the judge's.`,
      );
    }
  }
  if (baseline.against && candidate.against && baseline.against !== candidate.against) {
    warnings.push(
      "Their pairwise judges compared with different outputs, so a difference in a win rate may come from those.",
    );
  }
  if (baseline.user !== candidate.user) warnings.push(usersDiffer);
  const [before, after] = [baseline, candidate].map(
    ({ required = [] }) => [...required].sort().join(", ") || "none",
  );
  if (before !== after) {
    warnings.push(
      `The required metrics differ (${before}, then ${after}), so a verdict may change with no change in the output.`,
    );
  }
  const carried = carriedWarnings([
    { name: "Baseline", warnings: baseline.warnings ?? [] },
    { name: "Candidate", warnings: candidate.warnings ?? [] },
  ]);
  return { ...comparison, warnings: [...warnings, ...comparison.warnings, ...carried] };
}
