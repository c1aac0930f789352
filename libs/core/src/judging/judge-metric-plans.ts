import type { PinnedJudge } from "../plan.ts";
import { judgeMetric, type MetricPlan } from "../scores/metric-plan.ts";
import { judgingOf } from "./judging.ts";

/** The overall metric, then one for each criterion that is known. */
export function judgeMetricPlans(judge: PinnedJudge): MetricPlan[] {
  const parent = judgeMetric(judge.id);
  return [
    { metric: parent, kind: "NUMERIC", unit: "RATIO", authority: "judge" },
    ...judgingOf(judge).criteria.map(
      ({ id, labels }): MetricPlan => ({
        metric: judgeMetric(judge.id, id),
        kind: labels ? "CATEGORICAL" : "NUMERIC",
        unit: "RATIO",
        authority: "none",
        parent,
        ...(labels && { labels }),
      }),
    ),
  ];
}
