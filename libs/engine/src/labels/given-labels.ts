import {
  accentsHint,
  didYouMean,
  InvalidSpec,
  isPairQuestion,
  limits,
  type MetricPlan,
  normalizeLabel,
  questionOf,
  type SpecIssue,
} from "@scorecast/core";
import {
  type CaseOutputs,
  findCaseOutputs,
  type LabelRow,
  type OutputKey,
  type SampleMember,
  type ScorecardRow,
  storableText,
} from "@scorecast/store";
import { z } from "zod";
import type { Actor } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { answerKey, authorOf } from "./authors.ts";
import { answersTo, knownQuestions, labelMetrics, requireMetric } from "./label-metrics.ts";
import { ownQuestions } from "./questions.ts";

const mostIssues = 20;
const mostWarnings = 5;
const text = (most: number) => z.string().trim().min(1).max(most).transform(storableText);
export const questionSchema = text(400);
export const authorSchema = text(100);
export const outputSchema = z.strictObject({
  caseId: z.string().transform(storableText),
  trial: z.int().nullish(),
});

const defaults = { question: questionSchema.nullish(), author: authorSchema.nullish() };
export const labelsSchema = z.strictObject({
  scorecardId: z.string(),
  metric: z.string().nullish(),
  ...defaults,
  labels: z.array(outputSchema.extend({ label: z.string(), ...defaults })).max(limits.datasetCases),
  dryRun: z.boolean().nullish(),
  randomSample: z.boolean().nullish(),
  drawn: z.boolean().nullish(),
});

export type GivenLabel = Omit<LabelRow, "changeId" | "createdBy" | "createdAt">;

/** A request's labels on their exact outputs, each once. Refuses all of them if one is wrong. */
export async function givenLabels(
  engine: Engine,
  actor: Actor,
  scorecard: ScorecardRow,
  request: z.output<typeof labelsSchema>,
): Promise<{ labels: GivenLabel[]; members: SampleMember[]; warnings: string[] }> {
  const chosen = request.metric == null ? undefined : requireMetric(scorecard, request.metric);
  const usualQuestion = request.question ?? (chosen ? questionOf(chosen) : "overall");
  const givenFor = chosen ? ownQuestions(scorecard.plan.steps, chosen)[0] : null;
  const metrics = new Map<string, MetricPlan>();
  for (const plan of labelMetrics(scorecard).toReversed())
    for (const question of [questionOf(plan), ownQuestions(scorecard.plan.steps, plan)[0]])
      if (question !== "overall") metrics.set(question, plan);
  if (chosen) metrics.set(usualQuestion, chosen);
  const cases = await caseOutputs(engine, scorecard, request.labels);

  const issues: SpecIssue[] = [];
  const labels = new Map<string, GivenLabel>();
  const members: SampleMember[] = [];
  for (const [index, given] of request.labels.entries()) {
    try {
      const question = given.question ?? usualQuestion;
      const next = {
        ...outputOf(given, cases.get(given.caseId), question),
        ...authorOf(actor, given.author ?? request.author),
        question,
        givenFor: question === usualQuestion ? givenFor : null,
        label: readLabel(given.label, metrics.get(question) ?? {}),
      };
      const key = answerKey(next) + next.author;
      const earlier = labels.get(key)?.label ?? next.label;
      if (earlier !== next.label) {
        throw InvalidSpec.at(
          "label",
          `This output of the case "${given.caseId}" is labelled both ${earlier} and ${next.label}. Keep one, or give each its author.`,
        );
      }
      labels.set(key, next);
      if (!request.randomSample && !request.drawn) continue;
      for (const { trial } of cases.get(given.caseId)?.outputs ?? [])
        if (trial === (given.trial ?? trial))
          members.push({
            question,
            caseId: given.caseId,
            trial,
            stated: Boolean(request.randomSample),
          });
    } catch (error) {
      if (!(error instanceof InvalidSpec)) throw error;
      for (const { path, message } of error.issues)
        issues.push({ path: `labels[${index}].${path}`, message });
      if (issues.length >= mostIssues) break;
    }
  }
  if (issues.length > 0) throw new InvalidSpec(issues);

  const known = knownQuestions(scorecard);
  const warnings = [...new Set([...labels.values()].map(({ question }) => question))]
    .filter((question) => !known.includes(question))
    .slice(0, mostWarnings)
    .map(
      (question) =>
        `No metric of this scorecard asks "${question}", so the labels for it count in none of its figures.${didYouMean(question, known)}`,
    );
  return { labels: [...labels.values()], members, warnings };
}

export async function caseOutputs(
  engine: Engine,
  scorecard: ScorecardRow,
  named: readonly { caseId: string }[],
): Promise<Map<string, CaseOutputs>> {
  const caseIds = [...new Set(named.map(({ caseId }) => caseId))];
  const cases = await findCaseOutputs(engine.db, scorecard, caseIds);
  return new Map(cases.map((found) => [found.caseId, found]));
}

export function outputOf(
  { caseId, trial }: { caseId: string; trial?: number | null | undefined },
  found: CaseOutputs | undefined,
  question: string,
): OutputKey {
  const pair = isPairQuestion(question);
  const subject = `case "${caseId.slice(0, 200)}"`;
  if (!found)
    throw InvalidSpec.at(
      "caseId",
      `The scorecard has no ${subject}. Check the id, or drop the row.${accentsHint(caseId)}`,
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
