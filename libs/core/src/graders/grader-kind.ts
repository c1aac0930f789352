import { defineScorer, type ScorerInput, type ScorerKind } from "../scorers/scorer-kind.ts";
import type { MetricPlan } from "../scores/metric-plan.ts";
import { type Cause, type MeasuredScore, NotMeasured } from "../scores/score.ts";
import { clipped } from "../scores/shorten-middle.ts";
import { measure } from "./measure.ts";

export type GraderInput = ScorerInput;

/** A score before it is named. `metric` is the part that follows the grader's own name. */
export type Measurement = Omit<MeasuredScore, "metric" | "status"> & {
  metric?: string | undefined;
};

interface PlainGrader<Config>
  extends Pick<
    ScorerKind<Config>,
    "id" | "summary" | "config" | "problem" | "files" | "eachTurn" | "effort" | "ignoresAnswer"
  > {
  plan(config: Config): Omit<MetricPlan, "metric">;
  /** Further metrics that it always gives, each named as its `Measurement` is. */
  parts?(config: Config): Omit<MetricPlan, "parent">[];
  /** Throws `NotMeasured` where it has no result. */
  grade(config: Config, input: GraderInput): Graded | Promise<Graded>;
}
export type Graded = Measurement | (Measurement | UnmeasuredPart)[];
/** A part that has no result, where the grader itself has one. */
export type UnmeasuredPart = Cause & { metric: string };

/** A scorer that needs nothing but its config and the case. */
export function defineGrader<Config>(grader: PlainGrader<Config>): ScorerKind {
  const metrics = ({ metric: parent, config }: { metric: string; config: Config }) => [
    { metric: parent, ...grader.plan(config) },
    ...(grader.parts?.(config) ?? []).map((part) => ({
      ...part,
      metric: `${parent}:${part.metric}`,
      parent,
    })),
  ];
  return defineScorer({
    effort: () => "unbounded",
    ...grader,
    metrics,
    prepare(scorer) {
      const names = metrics(scorer).map(({ metric }) => metric);
      return {
        run: (input) =>
          measure(names, input.workbench, (workbench) =>
            grader.grade(scorer.config, { ...input, workbench }),
          ),
      };
    },
  });
}

export const groundTruth = () =>
  ({ kind: "PASS_FAIL", unit: "RATIO", authority: "ground-truth" }) as const;
export const passFailCheck = () =>
  ({ kind: "PASS_FAIL", unit: "RATIO", authority: "check" }) as const;

export function passIf(pass: boolean, reason?: string): Measurement {
  return { value: pass ? 1 : 0, pass, reason };
}

export function notApplicable(reason: string): never {
  throw new NotMeasured("NOT_APPLICABLE", reason);
}

/** Equal to a threshold passes, rounding error included. */
export function atLeast(value: number, threshold: number): boolean {
  return value >= threshold - 1e-12 * Math.max(1, Math.abs(threshold));
}

/** Text for a reason: in quotes, and cut short. */
export const quoted = (text: string) => JSON.stringify(clipped(text, 120));
