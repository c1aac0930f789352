import type { MetricPlan } from "../scores/metric-plan.ts";
import type { Score } from "../scores/score.ts";
import type { ConfidenceInterval } from "./intervals.ts";
import { cohensKappa } from "./kappa.ts";

export interface LabelledScore {
  caseId: string;
  score: Score | undefined;
  label: string;
}

export interface Disagreement {
  caseId: string;
  label: string;
  predicted: string;
  reason: string | null;
}

export interface Calibration {
  /** The labels that the figures rest on. */
  labelled: number;
  /** The labels that had no score to be set against. */
  unmeasured: number;
  agreement: number | null;
  kappa: number | null;
  /** Of kappa. */
  interval: ConfidenceInterval | null;
  classes: string[];
  /** Every pair of classes, row by row. */
  confusion: { label: string; predicted: string; count: number }[];
  disagreements: Disagreement[];
}

const passOrFail = ["pass", "fail"];

function ownLabel(text: string, labels: readonly string[]): string | undefined {
  const folded = (label: string) => label.trim().normalize().toLowerCase();
  return labels.includes(text) ? text : labels.find((label) => folded(label) === folded(text));
}

function passLabel(text: string): string | undefined {
  if (/^(pass|yes|true|1(\.0+)?)$/i.test(text.trim())) return "pass";
  return /^(fail|no|false|0(\.0+)?)$/i.test(text.trim()) ? "fail" : undefined;
}

/** One of the metric's labels as the metric spells it, else `pass` or `fail`, else null. */
export function normalizeLabel(
  text: string,
  metric: Pick<MetricPlan, "labels" | "pairwise">,
): string | null {
  const { labels = [] } = metric;
  const canPass =
    !metric.pairwise && (labels.length === 0 || labels.some(({ value }) => value !== 0));
  const names = labels.map(({ label }) => label);
  return ownLabel(text, names) ?? (canPass ? passLabel(text) : undefined) ?? null;
}

/** The question whose labels are on a pair of outputs. No criterion's id has a space. */
export const pairwiseQuestion = "which is better";

/** A pairwise judge's own question starts with the one that all of them share. */
export const isPairQuestion = (question: string) => question.startsWith(pairwiseQuestion);

/** The question that this metric shares with those of other judges: the criterion's id, else `overall`. */
export function questionOf(plan: Pick<MetricPlan, "metric" | "pairwise" | "question">): string {
  if (plan.pairwise) return pairwiseQuestion;
  return plan.question ?? /^judge:[^:]+:(.+)$/.exec(plan.metric)?.[1] ?? "overall";
}

export function calibrate(metric: MetricPlan, items: readonly LabelledScore[]): Calibration {
  const measured = items.flatMap(({ score, ...item }) =>
    score?.status === "MEASURED" ? [{ ...item, score }] : [],
  );
  const labels =
    metric.labels?.map(({ label }) => label) ??
    [...new Set(measured.flatMap(({ score }) => score.label ?? []))].sort();
  const rate = (inOwnLabels: boolean) =>
    measured.flatMap(({ caseId, score, label: text }): Disagreement[] => {
      const label = inOwnLabels ? ownLabel(text, labels) : passLabel(text);
      const predicted = inOwnLabels ? score.label : passLabel(String(score.pass));
      if (label === undefined || predicted === undefined) return [];
      return [{ caseId, label, predicted, reason: score.reason ?? null }];
    });
  // Two vocabularies in one table would agree less by chance and so inflate kappa.
  const [byLabel, byPass] = [rate(true), rate(false)];
  const inOwnLabels = labels.length > 0 && byLabel.length >= byPass.length;
  const rated = inOwnLabels ? byLabel : byPass;
  const classes = [
    ...new Set([...(inOwnLabels ? labels : passOrFail), ...rated.map((r) => r.predicted)]),
  ];

  const table = classes.map((label) => {
    const row = rated.filter((item) => item.label === label);
    return classes.map((predicted) => row.filter((item) => item.predicted === predicted).length);
  });
  return {
    labelled: rated.length,
    unmeasured: items.length - rated.length,
    ...cohensKappa(table),
    classes,
    confusion: classes.flatMap((label, row) =>
      classes.map((predicted, column) => ({ label, predicted, count: table[row]?.[column] ?? 0 })),
    ),
    disagreements: rated.filter(({ label, predicted }) => label !== predicted),
  };
}
