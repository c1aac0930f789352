import type { HarnessFailure } from "../harness/observation.ts";
import type { Authority } from "./metric-plan.ts";
import type { Score } from "./score.ts";

export type CaseVerdict = "PASS" | "FAIL" | "UNDECIDED";

export interface WeighedScore {
  score: Score;
  authority: Authority;
}

export function caseVerdict(
  scores: readonly WeighedScore[],
  failure?: HarnessFailure,
): CaseVerdict {
  if (failure) return failure.blame === "harness" ? "FAIL" : "UNDECIDED";

  const applicable = scores.filter(
    ({ score }) => score.status === "MEASURED" || score.code !== "NOT_APPLICABLE",
  );
  const hasGroundTruth = applicable.some(({ authority }) => authority === "ground-truth");
  const deciding = applicable
    .filter(({ authority }) => authority !== "none" && !(authority === "judge" && hasGroundTruth))
    .map(({ score }) => score)
    // A number with no pass, such as a script may give, cannot decide anything.
    .filter((score) => score.status !== "MEASURED" || score.pass !== undefined);

  if (deciding.some((score) => score.status === "MEASURED" && !score.pass)) return "FAIL";
  const complete = deciding.length > 0 && deciding.every(({ status }) => status === "MEASURED");
  return complete ? "PASS" : "UNDECIDED";
}
