import { type MeasuredScore, type Score, unmeasured } from "../scores/score.ts";
import { longestJudgeReason, shortenMiddle } from "../scores/shorten-middle.ts";
import { isUnordered, type Judging } from "./judging.ts";
import type { Ruling } from "./read-ruling.ts";
import type { Verdict } from "./read-verdict.ts";

/** Equal to a threshold passes, also where floating point leaves it a hair short. */
export const reaches = (value: number, threshold: number) => value >= threshold - 1e-9;

/** Applies weights and thresholds to a verdict. The overall score comes first. */
export function verdictScores(
  metric: string,
  { criteria, passThreshold }: Pick<Judging, "criteria" | "passThreshold">,
  verdict: Verdict,
): Score[] {
  if (criteria.length === 0) return verdict.map((ruling) => scoreOf(metric, ruling, passThreshold));

  const ruled = criteria.map((criterion, index) => {
    const ruling = verdict[index] as Ruling;
    const score = scoreOf(`${metric}:${criterion.id}`, ruling, criterion.passThreshold);
    if (isUnordered(criterion)) delete score.pass;
    return { ...criterion, score };
  });
  const scores = ruled.map(({ score }) => score);
  const counted = ruled.filter((criterion) => !isUnordered(criterion));
  if (counted.length === 0) {
    const reason = "Every criterion has unordered labels, so there is no overall score.";
    return [unmeasured(metric, { code: "NOT_APPLICABLE", reason }), ...scores];
  }

  const value = weightedMean(counted);
  const failed = counted.filter(({ score }) => !score.pass);
  const pass = passThreshold === undefined ? failed.length === 0 : reaches(value, passThreshold);
  const reason =
    failed.map(({ id, score }) => `${id} failed. ${score.reason ?? ""}`.trim()).join("\n") ||
    (pass ? "Every criterion passed." : `The weighted mean is below ${passThreshold}.`);
  return [{ metric, status: "MEASURED", value, pass, reason }, ...scores];
}

function scoreOf(metric: string, ruling: Ruling, threshold: number | undefined): MeasuredScore {
  const { value, label, reason } = ruling;
  const pass =
    threshold === undefined ? (ruling.pass ?? reaches(value, 0.5)) : reaches(value, threshold);
  return {
    metric,
    status: "MEASURED",
    value,
    pass,
    ...(label && { label }),
    ...(reason && { reason: shortenMiddle(reason, longestJudgeReason) }),
  };
}

function weightedMean(parts: { weight: number; score: MeasuredScore }[]): number {
  // Relative to the heaviest, so that no sum overflows.
  const heaviest = Math.max(...parts.map(({ weight }) => weight));
  let total = 0;
  let weights = 0;
  for (const { weight, score } of parts) {
    total += (weight / heaviest) * score.value;
    weights += weight / heaviest;
  }
  return Number((total / weights).toPrecision(15));
}
