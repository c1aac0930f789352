import type { MetricPlan } from "../scores/metric-plan.ts";
import type { Score, StepResult } from "../scores/score.ts";

/** `not`: swaps pass and fail in the scores that decide. What was not measured stays so. */
export function negate(result: StepResult, metrics: readonly MetricPlan[]): StepResult {
  const swapped = (score: Score): Score => {
    const plan = metrics.find(({ metric }) => metric === score.metric) ?? metrics[0];
    if (score.status !== "MEASURED" || score.pass === undefined || plan?.authority === "none")
      return score;
    const { pass, value, label, reason } = score;
    // A measure such as seconds or a judge's score is still what it was.
    const isVerdict = plan?.kind !== "NUMERIC" && label === undefined && value === Number(pass);
    const note = pass
      ? 'The check holds, and "not" asks that it does not.'
      : 'The check does not hold, as "not" asks.';
    return {
      ...score,
      pass: !pass,
      value: isVerdict ? 1 - value : value,
      reason: reason ? `${note} ${reason}` : note,
    };
  };
  return { ...result, scores: result.scores.map(swapped) };
}
