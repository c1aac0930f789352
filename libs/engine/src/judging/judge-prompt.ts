import {
  type Case,
  type JudgePrompt,
  judgingOf,
  type Observation,
  type PinnedJudge,
  renderPrompt,
} from "@scorecast/core";

/** The exact prompt that the judge is sent for a case. It makes no call. */
export function judgePrompt(judge: PinnedJudge, item: Case, observation: Observation): JudgePrompt {
  return renderPrompt(judgingOf(judge), item, observation);
}
