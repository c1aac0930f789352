import { didYouMean, InvalidSpec } from "@scorecast/core";

/** `lack` reads like "The scorecard has no metric". */
export function unknownMetric(lack: string, metric: string, known: readonly string[]): InvalidSpec {
  const choices = known.length > 0 ? ` Use one of ${known.join(", ")}.` : "";
  return InvalidSpec.at(
    "metric",
    `${lack} "${metric.slice(0, 200)}".${didYouMean(metric, known) || choices}`,
  );
}
