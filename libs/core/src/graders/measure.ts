import type { MetricPlan } from "../scores/metric-plan.ts";
import { NotMeasured, type Score, type StepResult, unmeasured } from "../scores/score.ts";
import type { Graded } from "./grader-kind.ts";
import { type CommandResult, outputTail, type Workbench } from "./workbench.ts";

const rawLength = 20_000;

/** Names a grader's measurements, and keeps what its commands printed. Its own metric is first. */
export async function measure(
  metrics: readonly string[],
  workbench: Workbench,
  grade: (workbench: Workbench) => Graded | Promise<Graded>,
): Promise<StepResult> {
  const printed: string[] = [];
  let scores: Score[];
  try {
    const measurements = [await grade(recording(workbench, printed))].flat();
    scores = measurements.map(({ metric: part, ...given }) => {
      const metric = part === undefined ? `${metrics[0]}` : `${metrics[0]}:${part}`;
      return "code" in given ? unmeasured(metric, given) : { metric, status: "MEASURED", ...given };
    });
  } catch (error) {
    if (!(error instanceof NotMeasured)) throw error;
    if (error.raw) printed.push(error.raw);
    scores = metrics.map((metric) => unmeasured(metric, error));
  }
  const raw = outputTail(printed.filter(Boolean).join("\n"), 2 * rawLength + 10);
  return raw ? { scores, detail: { raw } } : { scores };
}

function recording(workbench: Workbench, printed: string[]): Workbench {
  const keep = (result: CommandResult) => {
    printed.push(outputTail(result.stdout, rawLength), outputTail(result.stderr, rawLength));
    return result;
  };
  return {
    run: (job) => workbench.run(job).then(keep),
    runScript: (script, context) => workbench.runScript(script, context).then(keep),
  };
}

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
