import { formatValue } from "@scorecast/core";
import { formatCount } from "../../lib/format.ts";
import type { Metric } from "../live-scorecard.ts";

/** The one figure that stands for a metric of its kind. */
export function headline(metric: Metric): string {
  if (metric.kind === "PASS_FAIL") return formatValue(metric.passRate, "RATIO");
  if (metric.kind === "CATEGORICAL" && metric.mode !== null) return metric.mode;
  return formatValue(metric.mean, metric.unit);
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
