import {
  type MetricPlan,
  openScorer,
  type Plan,
  questionOf,
  withMembers,
  withNamedMetrics,
} from "@scorecast/core";
import type { ScorecardRow } from "@scorecast/store";
import { summaryOf, unknownMetric } from "../scorecards/queries.ts";
import { ownQuestions } from "./questions.ts";

/** A scorecard's metrics with their labels. A script's labels are those that it has given. */
export function labelMetrics(scorecard: ScorecardRow): MetricPlan[] {
  const summaries = new Map(summaryOf(scorecard).metrics.map((each) => [each.metric, each]));
  return withNamedMetrics(scorecard.plan.metrics, summaries.keys()).map((plan) => {
    const { distribution, passRate = null } = summaries.get(plan.metric) ?? {};
    if (plan.labels || !distribution) return plan;
    // Labels whose values are all 0 stand for a metric that neither passes nor fails.
    const value = passRate === null ? 0 : 1;
    return { ...plan, labels: distribution.map(({ label }) => ({ label, value })) };
  });
}

export function requireMetric(scorecard: ScorecardRow, name: string): MetricPlan {
  const metrics = labelMetrics(scorecard);
  const found = metrics.find(({ metric }) => metric === name);
  if (found) return found;
  const known = metrics.map(({ metric }) => metric);
  throw unknownMetric("The scorecard has no metric", name, known);
}

/** Every question that one of the scorecard's metrics asks. */
export function knownQuestions(scorecard: ScorecardRow): string[] {
  const asked = labelMetrics(scorecard).flatMap((plan) => [
    questionOf(plan),
    ...ownQuestions(scorecard.plan.steps, plan),
  ]);
  return [...new Set(["overall", ...asked])];
}

export function answersTo({ labels }: Pick<MetricPlan, "labels">): string[] {
  return labels?.map(({ label }) => label) ?? ["pass", "fail"];
}

export interface LabelChoices {
  metric: string;
  /** The question that it shares with other judges' metrics. */
  question: string;
  ownQuestion: string;
  /** What the judge was asked, so that people answer the same question. */
  description: string | null;
  labels: string[];
}

/** For each metric that has labels, or has passed or failed. Plain numbers cannot be calibrated. */
export function labelChoices(scorecard: ScorecardRow): LabelChoices[] {
  const passing = summaryOf(scorecard).metrics.filter(({ passRate }) => passRate !== null);
  const descriptions = describeMetrics(scorecard.plan);
  return labelMetrics(scorecard)
    .filter(({ question }) => question !== null)
    .filter(({ metric, labels }) => labels || passing.some((each) => each.metric === metric))
    .map((plan) => ({
      metric: plan.metric,
      question: questionOf(plan),
      ownQuestion: ownQuestions(scorecard.plan.steps, plan)[0],
      description: descriptions.get(plan.metric) ?? null,
      labels: answersTo(plan),
    }));
}

function describeMetrics(plan: Plan): Map<string, string | undefined> {
  const scorers = plan.steps.flatMap(withMembers).map(openScorer);
  return new Map(scorers.flatMap(({ kind, scorer }) => kind.asks?.(scorer) ?? []));
}
