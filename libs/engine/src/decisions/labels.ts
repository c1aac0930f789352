import {
  InvalidSpec,
  limits,
  type MetricPlan,
  normalizeLabel,
  pairwiseQuestion,
  parseSpec,
  questionOf,
  type SpecIssue,
} from "@scorecast/core";
import {
  type CaseOutputs,
  findCaseOutputs,
  findLabelProgress,
  findLabels,
  type LabelProgress,
  type LabelRow,
  type NewLabel,
  type ScorecardRow,
  saveLabels,
  storableText,
} from "@scorecast/store";
import { z } from "zod";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { requireScorecard } from "../scorecards/queries.ts";
import { type CaseResult, perScorecard } from "../scorecards/results.ts";
import { answersTo, labelMetrics, requireMetric } from "./label-metrics.ts";

const mostIssues = 20;
const nameSchema = z.string().trim().min(1).max(100).transform(storableText).nullish();

const requestSchema = z.strictObject({
  scorecardId: z.string(),
  metric: z.string().nullish(),
  question: nameSchema,
  author: nameSchema,
  labels: z
    .array(
      z.strictObject({
        caseId: z.string().transform(storableText),
        trial: z.int().nullish(),
        label: z.string(),
        question: nameSchema,
        author: nameSchema,
      }),
    )
    .max(limits.datasetCases),
});

export type LabelsRequest = z.input<typeof requestSchema>;
type GivenLabel = z.output<typeof requestSchema>["labels"][number];

/** Labels outputs of a scorecard, all or nothing, and answers with how many labels it stored. */
export async function setLabels(
  engine: Engine,
  actor: Actor,
  input: LabelsRequest,
): Promise<number> {
  requireRole(actor, "member");
  const request = parseSpec(requestSchema, input);
  const scorecard = await requireScorecard(engine, actor, request.scorecardId);
  const chosen = request.metric == null ? undefined : requireMetric(scorecard, request.metric);
  const usualQuestion = request.question ?? (chosen ? questionOf(chosen) : "overall");
  const criteria = labelMetrics(scorecard).filter((plan) => questionOf(plan) !== "overall");
  const metricFor = (question: string) =>
    (question === usualQuestion ? chosen : undefined) ??
    criteria.find((plan) => questionOf(plan) === question);

  const caseIds = [...new Set(request.labels.map(({ caseId }) => caseId))];
  const cases = new Map(
    (await findCaseOutputs(engine.db, scorecard, caseIds)).map((found) => [found.caseId, found]),
  );

  const issues: SpecIssue[] = [];
  const labels = new Map<string, NewLabel>();
  for (const [index, given] of request.labels.entries()) {
    try {
      const question = given.question ?? usualQuestion;
      const author = given.author ?? request.author ?? actor.name;
      const output = outputOf(given, cases.get(given.caseId), question === pairwiseQuestion);
      const label = readLabel(given.label, metricFor(question) ?? {});
      const key = JSON.stringify([output.caseId, output.outputHash, question, author]);
      const earlier = labels.get(key)?.label ?? label;
      if (earlier !== label) {
        throw InvalidSpec.at(
          "label",
          `This output of the case "${given.caseId}" is labelled both ${earlier} and ${label}. Keep one, or give each its author.`,
        );
      }
      labels.set(key, { ...output, question, author, label });
    } catch (error) {
      if (!(error instanceof InvalidSpec)) throw error;
      for (const { path, message } of error.issues)
        issues.push({ path: `labels[${index}].${path}`, message });
      if (issues.length >= mostIssues) break;
    }
  }
  if (issues.length > 0) throw new InvalidSpec(issues);
  await saveLabels(engine.db, scorecard, [...labels.values()], actor.name);
  return labels.size;
}

function outputOf({ caseId, trial }: GivenLabel, found: CaseOutputs | undefined, pair: boolean) {
  const subject = `case "${caseId.slice(0, 200)}"`;
  if (!found)
    throw InvalidSpec.at(
      "caseId",
      `The scorecard has no ${subject}. Check the id, or drop the row.`,
    );
  const outputs = found.outputs.filter((output) => trial == null || output.trial === trial);
  const [outputHash, another] = new Set(
    outputs.flatMap((each) => (pair ? each.pairHash : each.outputHash) ?? []),
  );
  const what = pair ? "pair of outputs" : "output";
  if (outputHash === undefined) {
    throw trial == null
      ? InvalidSpec.at("caseId", `The ${subject} has no ${what} to label. Drop the row.`)
      : InvalidSpec.at(
          "trial",
          `The ${subject} has no ${what} in trial ${trial}. Trials count from 0.`,
        );
  }
  if (another !== undefined)
    throw InvalidSpec.at("trial", `The trials of the ${subject} differ. Give the trial, from 0.`);
  return { caseId, inputHash: found.inputHash, outputHash };
}

function readLabel(text: string, metric: Pick<MetricPlan, "labels" | "pairwise">): string {
  const label = normalizeLabel(text, metric);
  if (label !== null) return label;
  const also = metric.labels ? "" : " (or yes/no, true/false, 1/0)";
  throw InvalidSpec.at(
    "label",
    `"${text.slice(0, 200)}" is no label here. Use one of ${answersTo(metric).join(", ")}${also}.`,
  );
}

/** For each result, the labels on its exact output. */
export function resultLabels(
  engine: Engine,
  results: readonly CaseResult[],
): Promise<LabelRow[][]> {
  return perScorecard(results, (scorecard, own) => findLabels(engine.db, scorecard, own));
}

/** How far one author has come with one question. */
export function labelProgress(
  engine: Engine,
  scorecard: ScorecardRow,
  asked: { question: string; author: string },
): Promise<LabelProgress> {
  return findLabelProgress(engine.db, scorecard, asked);
}
