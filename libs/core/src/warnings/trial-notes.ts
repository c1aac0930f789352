import type { Observation } from "../harness/observation.ts";
import { sentinelLine } from "../harness/sentinel.ts";
import type { PinnedHarness, PinnedScorer } from "../scorers/pinned.ts";
import type { Case } from "../specs/case.ts";
import type { TrialNote } from "../statistics/tally.ts";
import { judgesByContext, mayUseOwnContext } from "./templates.ts";

export const readsSentinel = (harness: PinnedHarness | undefined) =>
  harness?.content.kind !== "model" && harness?.content.delivery === "sentinel";

/** What makes one trial's scores mean something else than they seem to. */
export function trialNotes(
  harness: PinnedHarness | undefined,
  steps: readonly { scorer: PinnedScorer }[],
  { case: item, observation }: { case: Case; observation?: Observation | null | undefined },
): TrialNote[] | undefined {
  if (!observation || observation.failure) return undefined;
  const notes: TrialNote[] = [];
  if (!readsSentinel(harness) && `\n${observation.output}`.includes(`\n${sentinelLine}`))
    notes.push("unreadSentinel");
  const borrowed = harness && observation.context === undefined && item.context?.length;
  if (borrowed && mayUseOwnContext(harness) && steps.some(({ scorer }) => judgesByContext(scorer)))
    notes.push("borrowedContext");
  if (observation.trace.some((event) => event.type === "error" && event.stop === "truncated"))
    notes.push("cutOff");
  return notes.length > 0 ? notes : undefined;
}
