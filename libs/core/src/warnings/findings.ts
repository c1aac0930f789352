import { type Observation, sentinelLine } from "../harness/observation.ts";
import type { PinnedHarness, PinnedScorer } from "../scorers/pinned.ts";
import { uncheckedNotes, type WeighedScore } from "../scores/case-verdict.ts";
import type { Case } from "../specs/case.ts";
import { countOf, formatValue } from "../statistics/format.ts";
import { mostNames, type Tally, type TrialNote } from "../statistics/tally.ts";
import { judgesByContext, mayUseOwnContext } from "./templates.ts";

export const remedies = {
  overruled: (metric: string) =>
    `Ground truth decides a case, and a judge does not. To make this one count, set "required: [${metric}]" in the run.`,
  borrowedContext:
    "The system may never have seen that text. Have the harness return the context that it used.",
  unreadSentinel:
    'The line and the JSON after it count as part of the answer. Give the harness "delivery: sentinel".',
};

/** The warnings that only a run's results can give. */
export function findings(tally: Tally, trials: number): string[] {
  const noun = trials > 1 ? "trial" : "case";
  const counted = (count: number) => countOf(count, noun);
  const warnings = Object.entries(tally.overruled ?? {})
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(
      ([metric, count]) =>
        `${counted(count)} passed although ${metric} failed ${count === 1 ? "it" : "them"}. ${remedies.overruled(metric)}`,
    );
  const { borrowedContext, unreadSentinel, cutOff } = tally.notes ?? {};
  if (borrowedContext) {
    warnings.push(
      `The harness returned no context for ${counted(borrowedContext)}, so the answer was judged against the dataset's context. ${remedies.borrowedContext}`,
    );
  }
  if (unreadSentinel) {
    warnings.push(
      `The output of ${counted(unreadSentinel)} holds the sentinel line ${sentinelLine}, which was not read. ${remedies.unreadSentinel}`,
    );
  }
  if (cutOff) {
    warnings.push(
      `The reply to ${counted(cutOff)} was cut off at the token cap, and is graded as it stands. Raise the model's "maxTokens".`,
    );
  }
  warnings.push(...lowPassRate(tally, noun));
  if (tally.sequence?.end !== undefined) {
    warnings.push(
      `The figures are of ${countOf(tally.sequence.end, "case")} drawn at random, as the run stops early. Its intervals are wider, to allow for that.`,
    );
  }
  if (tally.namedCut) {
    warnings.push(
      `A script named more than ${mostNames} metrics. Only its first ${mostNames} in character order are summarised; the rest show on the cases. Put what varies by case in "label" or "reason".`,
    );
  }
  return warnings;
}

/** While a check is missing, fails still count and would-be passes do not. */
export function lowPassRate({ notes, verdicts }: Tally, noun: string): string[] {
  const { PASS, FAIL, UNDECIDED } = verdicts;
  if (!notes?.failedUnchecked || !notes.undecidedUnchecked) return [];
  const share = (count: number) => formatValue(count / (PASS + FAIL + UNDECIDED), "RATIO");
  return [
    `The pass rate may be too low. It counts ${countOf(notes.failedUnchecked, noun)} that failed without every check being made, while a ${noun} that lacks a check cannot pass. With the ${countOf(UNDECIDED, `undecided ${noun}`)}, it would be between ${share(PASS)} and ${share(PASS + UNDECIDED)}.`,
  ];
}

export const readsSentinel = (harness: PinnedHarness | undefined) =>
  harness?.content.kind !== "model" && harness?.content.delivery === "sentinel";

/** What makes one trial's scores mean something else than they seem to. */
export function trialNotes(
  plan: { harness: PinnedHarness | undefined; required: readonly string[] | undefined },
  steps: readonly { scorer: PinnedScorer }[],
  trial: { case: Case; observation?: Observation | null | undefined },
  scores: readonly WeighedScore[],
): TrialNote[] | undefined {
  const { harness, required } = plan;
  const { case: item, observation } = trial;
  if (observation?.failure?.blame === "harness") return ["failedUnchecked"];
  if (!observation || observation.failure) return undefined;
  const notes = uncheckedNotes(scores, required);
  if (!readsSentinel(harness) && `\n${observation.output}`.includes(`\n${sentinelLine}`))
    notes.push("unreadSentinel");
  const borrowed = harness && observation.context === undefined && item.context?.length;
  if (borrowed && mayUseOwnContext(harness) && steps.some(({ scorer }) => judgesByContext(scorer)))
    notes.push("borrowedContext");
  if (observation.trace.some((event) => event.type === "error" && event.stop === "truncated"))
    notes.push("cutOff");
  return notes.length > 0 ? notes : undefined;
}
