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
