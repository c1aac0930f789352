import type { HarnessFailure } from "../harness/observation.ts";
import { didYouMean } from "../nearest.ts";
import { InvalidSpec } from "../problems.ts";
import type { TrialNote } from "../statistics/tally.ts";
import { type Authority, type MetricPlan, rootMetric } from "./metric-plan.ts";
import type { Score } from "./score.ts";

export type CaseVerdict = "PASS" | "FAIL" | "UNDECIDED";

export interface WeighedScore {
  score: Score;
  authority: Authority;
}

/** `metrics` are its step's. A script's named scores are not among them, and weigh as the script does. */
export function weigh(score: Score, metrics: readonly MetricPlan[]): WeighedScore {
  const planned = metrics.find(({ metric }) => metric === score.metric) ?? metrics[0];
  return { score, authority: planned?.authority ?? "none" };
}

export function caseVerdict(
  scores: readonly WeighedScore[],
  failure?: HarnessFailure,
  required: readonly string[] = [],
): CaseVerdict {
  if (failure) return failure.blame === "harness" ? "FAIL" : "UNDECIDED";
  const passes = decidingPasses(scores, required);
  if (passes.includes(false)) return "FAIL";
  return passes.length > 0 && passes.every(Boolean) ? "PASS" : "UNDECIDED";
}

/** False if these only report numbers, so that no case can pass. */
export function decidesCases(metrics: readonly MetricPlan[], required: readonly string[] = []) {
  return required.length > 0 || metrics.some(({ authority }) => authority !== "none");
}

/** With a score missing that has a say, a case can fail but not pass. Says which it was. */
export function uncheckedNotes(
  scores: readonly WeighedScore[],
  required: readonly string[] = [],
): TrialNote[] {
  const passes = decidingPasses(scores, required);
  if (!passes.includes(undefined)) return [];
  return [passes.includes(false) ? "failedUnchecked" : "undecidedUnchecked"];
}

function decidingPasses(scores: readonly WeighedScore[], required: readonly string[]) {
  const applicable = scores.filter(
    ({ score }) => score.status === "MEASURED" || score.code !== "NOT_APPLICABLE",
  );
  const hasGroundTruth = applicable.some(({ authority }) => authority === "ground-truth");
  const deciding = applicable
    .filter(({ authority }) => authority !== "none" && !(authority === "judge" && hasGroundTruth))
    .map(({ score }) => score)
    // A number with no pass, such as a script may give, cannot decide anything.
    .filter((score) => score.status !== "MEASURED" || score.pass !== undefined);

  return [...deciding.map(passOf), ...required.flatMap((metric) => requiredPasses(metric, scores))];
}

const passOf = (score: Score) => (score.status === "MEASURED" ? score.pass : undefined);

/** Undefined stands for a pass or a fail that is not known. */
function requiredPasses(metric: string, scores: readonly WeighedScore[]): (boolean | undefined)[] {
  const root = rootMetric(metric);
  const family = scores.map(({ score }) => score).filter((s) => rootMetric(s.metric) === root);
  // A grader that only other cases bring was not asked for on this one.
  if (family.length === 0) return [];
  const own = family.find((score) => score.metric === metric);
  if (own) return [passOf(own)];
  // A script may give only scores with names of their own.
  const named = metric === root ? family.map(passOf).filter((pass) => pass !== undefined) : [];
  return named.length > 0 ? named : [undefined];
}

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
