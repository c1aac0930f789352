import type { Observation } from "../harness/observation.ts";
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

/** Its last error, or else a tool's failure with which it ends. */
export function failureIn({ trace }: Observation): string | undefined {
  const failures = trace.flatMap((event, index) => {
    if (event.type === "error") return [event.message];
    const ends = event.type === "tool_result" && event.isError && index === trace.length - 1;
    return ends ? [event.content] : [];
  });
  return failures.at(-1)?.slice(0, 200);
}

export function noAnswerInTrace(observation: Observation): NotMeasured {
  const failure = failureIn(observation);
  return new NotMeasured(
    "NO_OUTPUT",
    failure === undefined
      ? `The trace holds no answer that Scorecast can read. ${remedy}`
      : `The trace holds no answer, but an error: ${failure}`,
  );
}

export function missingContent({ task, observation }: ObservedTrace): string | undefined {
  if (observation.noAnswer && failureIn(observation) !== undefined)
    return "It records an error and no answer, so whatever grades the answer is skipped.";
  if (observation.noAnswer)
    return `It records no answer, so whatever grades the answer is skipped. ${remedy}`;
  if (task === undefined) return `It records no input, so its name stands as the task. ${remedy}`;
  return undefined;
}
