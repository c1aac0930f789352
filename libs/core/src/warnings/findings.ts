import { sentinelLine } from "../harness/sentinel.ts";
import { mostNames, type Tally } from "../statistics/tally.ts";

export const countOf = (count: number, noun: string) =>
  `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;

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
  const counted = (count: number) => countOf(count, trials > 1 ? "trial" : "case");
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
  if (tally.namedCut) {
    warnings.push(
      `A script named more than ${mostNames} metrics. Only its first ${mostNames} in character order are summarised; the rest show on the cases. Put what varies by case in "label" or "reason".`,
    );
  }
  return warnings;
}
