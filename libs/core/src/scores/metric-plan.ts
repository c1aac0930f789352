export type MetricKind = "PASS_FAIL" | "NUMERIC" | "CATEGORICAL";
export type MetricUnit = "RATIO" | "USD" | "SECONDS" | "COUNT" | "NUMBER";

/** A metric's part in a case's verdict. `none` is a criterion, or a check that cannot fail. */
export type Authority = "ground-truth" | "check" | "judge" | "none";

/** What is known of a metric before any case runs. */
export interface MetricPlan {
  metric: string;
  /** Null for a script, whose kind follows from its scores. */
  kind: MetricKind | null;
  unit: MetricUnit;
  authority: Authority;
  /** For a criterion or a member, the judge's overall metric. */
  parent?: string | undefined;
  labels?: { label: string; value: number }[] | undefined;
  /** It sets the output against another, and its labels are `win`, `tie` and `loss`. */
  pairwise?: boolean | undefined;
  /** What people's labels for it answer, if its name does not say. Null: nothing to ask them. */
  question?: string | null | undefined;
  /** Steps, cost and latency improve downwards. */
  lowerIsBetter?: boolean | undefined;
}

export function judgeMetric(judgeId: string, criterionId?: string): string {
  return criterionId === undefined ? `judge:${judgeId}` : `judge:${judgeId}:${criterionId}`;
}

/** The metric of the grader or judge that gives `metric`: `judge:quality` for `judge:quality:tone`. */
export function rootMetric(metric: string): string {
  return metric.split(":", metric.startsWith("judge:") ? 2 : 1).join(":");
}
