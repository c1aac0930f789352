import { formatValue } from "@scorecast/core";
import { formatCount } from "../../lib/format.ts";
import type { Metric as ScorecardMetric } from "../live-scorecard.ts";

type Metric = Omit<ScorecardMetric, "histogram" | "distribution" | "pairwise" | "lowerIsBetter">;

/** The one figure that stands for a metric of its kind. */
export function headline(metric: Metric): string {
  if (metric.kind === "PASS_FAIL") return formatValue(metric.passRate, "RATIO");
  if (metric.kind === "CATEGORICAL" && metric.mode !== null) return metric.mode;
  return formatValue(metric.mean, metric.unit);
}

const scoresOf = ({ measured, skipped, errored }: Metric) => measured + skipped + errored;

/** A script that prints only named scores has none under its own name, which just heads them. */
export function isHeading(summary: Metric, metrics: readonly Metric[]): boolean {
  return (
    scoresOf(summary) === 0 &&
    metrics.some((part) => part.parent === summary.metric && scoresOf(part) > 0)
  );
}

/** The metrics that get a column: criteria stay with their judge. */
export function mainMetrics<M extends Metric>(metrics: readonly M[]): M[] {
  const scored = metrics.filter((summary) => !isHeading(summary, metrics));
  return scored.filter(({ parent }) => !scored.some(({ metric }) => metric === parent));
}

/** The counts behind that figure. */
export function coverage({ measured, skipped, errored }: Metric): string {
  return [
    `${formatCount(measured)} measured`,
    skipped > 0 && `${formatCount(skipped)} skipped`,
    errored > 0 && `${formatCount(errored)} errored`,
  ]
    .filter(Boolean)
    .join(", ");
}
