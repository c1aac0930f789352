import type { z } from "zod";
import type { Observation } from "../harness/observation.ts";
import type { SpecIssue } from "../problems.ts";
import type { MetricPlan } from "../scores/metric-plan.ts";
import { type MeasuredScore, NotMeasured } from "../scores/score.ts";
import type { Case } from "../specs/case.ts";
import type { Workbench } from "./workbench.ts";

export interface GraderInput {
  case: Case;
  observation: Observation;
  workbench: Workbench;
}

/** A score before it is named. `metric` is the part that follows the grader's own name. */
export type Measurement = Omit<MeasuredScore, "metric" | "status"> & {
  metric?: string | undefined;
};

export interface GraderKind<Config = unknown> {
  id: string;
  /** One line, for lists of graders. */
  summary: string;
  config: z.ZodType<Config>;
  plan(config: Config): Omit<MetricPlan, "metric">;
  /** Further metrics that it always gives, each named as its `Measurement` is. */
  parts?(config: Config): Omit<MetricPlan, "parent">[];
  /** Throws `NotMeasured` where it has no result. */
  grade(config: Config, input: GraderInput): Graded | Promise<Graded>;
  /** What only a heavy library can find wrong with `config`. Asked once, when a run is submitted. */
  problem?(config: Config): Promise<SpecIssue | undefined>;
  /** Paths that may name files beside the eval file. */
  files?(config: Config): string[];
}
type Graded = Measurement | Measurement[];

export function defineGrader<Config>(kind: GraderKind<Config>): GraderKind {
  return kind;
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
export function quoted(text: string): string {
  return JSON.stringify(text.length > 120 ? `${text.slice(0, 120).toWellFormed()}…` : text);
}
