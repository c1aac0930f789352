import { canonicalJson, type Plan, scorerIdentity } from "@scorecast/core";
import { sha256 } from "../sha256.ts";

/** Equal for two plans that measure a metric, or else the pass rate, in the same way. */
export function gradingOf(plan: Plan, metric: string | null = null): string {
  const counts = (own: string) => metric === null || `${metric}:`.startsWith(`${own}:`);
  return sha256(
    canonicalJson([
      plan.casePins === null,
      plan.metrics.some((each) => each.pairwise && each.metric === metric) && plan.against?.hash,
      metric === null && (plan.required ?? []).toSorted(),
      plan.steps
        .filter((step) => counts(step.metric))
        .map(scorerIdentity)
        .sort(),
    ]),
  );
}
