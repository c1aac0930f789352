import { didYouMean } from "../nearest.ts";
import { InvalidSpec } from "../problems.ts";
import { type MetricPlan, rootMetric } from "./metric-plan.ts";

/** Why a run with these metrics cannot require `name`, if it cannot. */
export function requiredProblem(name: string, metrics: readonly MetricPlan[]): string | undefined {
  const plan =
    metrics.find(({ metric }) => metric === name) ??
    // What a script names itself is known only once it has run.
    metrics.find(({ metric, kind }) => kind === null && metric === rootMetric(name));
  if (!plan) {
    const known = metrics.map(({ metric }) => metric);
    const hint = didYouMean(name, known) || ` It has: ${known.join(", ")}.`;
    return `The run has no metric "${name}".${hint}`;
  }
  if (plan.pairwise)
    return `${name} compares two outputs, so no case could pass it. Hold its mean with a gate's "minMean".`;
  if (plan.authority !== "none" || plan.parent) return undefined;
  return `${name} only reports a number, so no case could pass it. Give the grader a "max" or a "threshold".`;
}

export function checkRequired(required: readonly string[], metrics: readonly MetricPlan[]): void {
  const issues = required.flatMap((name, index) => {
    const message = requiredProblem(name, metrics);
    return message ? { path: `required[${index}]`, message } : [];
  });
  if (issues.length > 0) throw new InvalidSpec(issues);
}
