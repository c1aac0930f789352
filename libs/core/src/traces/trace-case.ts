import { groupBy } from "../lists.ts";
import { NotMeasured } from "../scores/score.ts";
import type { Case } from "../specs/case.ts";
import type { Span } from "./span-tree.ts";
import type { ObservedTrace } from "./trace-to-observation.ts";

/** By trace id, in the order in which the traces first appear. */
export const spansByTrace = (spans: Iterable<Span>) => groupBy(spans, ({ traceId }) => traceId);

/** What was asked. The trace's answer is no reference, so the case has no `expected`. */
export function traceCase(id: string, { task, name, service, startedAt }: ObservedTrace): Case {
  return { id, task: task ?? name, metadata: { name, ...(service && { service }), startedAt } };
}

/** What was answered, in the form of a recorded output. */
export function traceOutput(caseId: string, { observation }: ObservedTrace) {
  const { snapshot: _, ...answered } = observation;
  return { caseId, ...answered };
}

/** Most instrumentations leave prompts and replies out until they are told to record them. */
const remedy = "Turn on content capture in the instrumentation.";

export const noAnswerInTrace = () =>
  new NotMeasured("NO_OUTPUT", `The trace holds no answer that Scorecast can read. ${remedy}`);

export function missingContent({ task, observation }: ObservedTrace): string | undefined {
  if (observation.noAnswer)
    return `It records no answer, so whatever grades the answer is skipped. ${remedy}`;
  if (task === undefined) return `It records no input, so its name stands as the task. ${remedy}`;
  return undefined;
}
