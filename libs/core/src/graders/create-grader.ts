import { InvalidSpec, type SpecIssue } from "../problems.ts";
import { judgeMetric, type MetricPlan } from "../scores/metric-plan.ts";
import { NotMeasured, type Score, type StepResult, unmeasured } from "../scores/score.ts";
import { parseSpec } from "../specs/parse-spec.ts";
import type { GraderInput } from "./grader-kind.ts";
import { graderKinds } from "./grader-kinds.ts";
import type { GraderSpec } from "./grader-spec.ts";
import { type CommandResult, outputTail, type Workbench } from "./workbench.ts";

export type Grader = (input: GraderInput) => Promise<StepResult>;

const rawLength = 20_000;

function resolve({ id, name, config = {} }: GraderSpec) {
  const kind = graderKinds.find((known) => known.id === id);
  if (!kind) throw InvalidSpec.at("id", `There is no grader "${id}".`);
  const metric = id === "judge" ? judgeMetric(name ?? "inline") : (name ?? id);
  return { kind, metric, config: parseSpec(kind.config, config, ["config"]) };
}

export function graderMetricPlan(spec: GraderSpec): MetricPlan {
  const { kind, metric, config } = resolve(spec);
  const plan = { metric, ...kind.plan(config) };
  return spec.not && plan.kind === "NUMERIC"
    ? { ...plan, lowerIsBetter: !plan.lowerIsBetter }
    : plan;
}

/** The grader's own metric, then its parts. */
export function graderMetricPlans(spec: GraderSpec): MetricPlan[] {
  const { kind, metric: parent, config } = resolve(spec);
  const parts = kind.parts?.(config) ?? [];
  return [
    graderMetricPlan(spec),
    ...parts.map((part) => ({ ...part, metric: `${parent}:${part.metric}`, parent })),
  ];
}

/** The paths that may be files beside the eval file. The hashes of those that are join the plan. */
export function graderFiles(spec: GraderSpec): string[] {
  const { kind, config } = resolve(spec);
  return kind.files?.(config) ?? [];
}

export async function graderProblem(spec: GraderSpec): Promise<SpecIssue | undefined> {
  const { kind, config } = resolve(spec);
  return kind.problem?.(config);
}

export function createGrader(spec: GraderSpec): Grader {
  const { kind, metric, config } = resolve(spec);
  return async (input) => {
    const printed: string[] = [];
    const workbench = recording(input.workbench, printed);
    let scores: Score[];
    try {
      const measurements = [await kind.grade(config, { ...input, workbench })].flat();
      scores = measurements.map(({ metric: own, ...measurement }) => ({
        metric: own === undefined ? metric : `${metric}:${own}`,
        status: "MEASURED",
        ...measurement,
      }));
    } catch (error) {
      if (!(error instanceof NotMeasured)) throw error;
      if (error.raw) printed.push(error.raw);
      scores = graderMetricPlans(spec).map((plan) => unmeasured(plan.metric, error));
    }
    const raw = outputTail(printed.filter(Boolean).join("\n"), 2 * rawLength + 10);
    return raw ? { scores, detail: { raw } } : { scores };
  };
}

/** Keeps what every command printed, so that no grader has to. */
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
