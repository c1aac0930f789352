import type { Observation, TraceEvent } from "../harness/observation.ts";
import { InvalidSpec } from "../problems.ts";
import { inStandardTerms } from "./span-dialects.ts";
import { documentsOf, payloadOf, roleOf } from "./span-facts.ts";
import { type SpanMessage, spanMessages } from "./span-messages.ts";
import { compareTimes, type Span, SpanTree } from "./span-tree.ts";
import { toolSpans } from "./tool-uses.ts";
import { isoTime, isSet, millisecondsBetween, traceEvents } from "./trace-events.ts";

export interface ObservedTrace {
  task: string | undefined;
  observation: Observation;
  name: string;
  service: string | null;
  /** ISO 8601. */
  startedAt: string;
  inputTokens: number;
  outputTokens: number;
  /** Counts tools' own spans. The trace also has the calls that only a model's span records. */
  toolCalls: number;
  /** As they were retrieved, repeats included. What the spans do not record is empty. */
  documents: { id: string; text: string }[];
}

/** Reads the spans of one trace. */
export function traceToObservation(spans: readonly Span[]): ObservedTrace {
  const tree = new SpanTree(spans.map(inStandardTerms));
  const earliest = tree.spans.find(({ startNs }) => isSet(startNs)) ?? tree.spans[0];
  if (!earliest) throw InvalidSpec.at("", "The trace has no spans.");
  const root =
    tree.spans.find(({ parentSpanId }) => parentSpanId === null) ??
    tree.spans.find((span) => !tree.parentOf(span)) ??
    earliest;
  const endNs =
    tree.spans
      .map((span) => span.endNs)
      .sort(compareTimes)
      .at(-1) ?? earliest.endNs;

  const task = outermostTexts(tree, "input")[0]?.text;
  const answers = outermostTexts(tree, "output");
  const output =
    answers.sort((a, b) => compareTimes(a.span.endNs, b.span.endNs)).at(-1)?.text ?? "";
  const trace = endingWith(traceEvents(tree), output, isoTime(endNs));
  const calls = trace.filter((event) => event.type === "llm_call");
  const total = (field: "inputTokens" | "outputTokens") =>
    calls.reduce((sum, call) => sum + (call[field] ?? 0), 0);
  const documents = tree.spans.flatMap(documentsOf);
  const [context, retrieved] = (["text", "id"] as const).map((key) => [
    ...new Set(documents.map((document) => document[key])),
  ]) as [string[], string[]];

  return {
    task,
    observation: {
      output,
      ...(output === "" && { noAnswer: true }),
      ...(context.some(Boolean) && { context: context.filter(Boolean) }),
      ...(retrieved.length > 0 && retrieved.every(Boolean) && { retrieved }),
      trace,
      snapshot: {},
      durationMs: millisecondsBetween(earliest.startNs, endNs),
    },
    name: root.name,
    service: root.service,
    startedAt: isoTime(earliest.startNs),
    inputTokens: total("inputTokens"),
    outputTokens: total("outputTokens"),
    toolCalls: toolSpans(tree).length,
    documents,
  };
}

/** The application's own input or answer beats that of the calls it made; a tool's is neither. */
function outermostTexts(tree: SpanTree, side: "input" | "output"): { span: Span; text: string }[] {
  const texts = tree.spans.flatMap((span) => {
    if (roleOf(span) === "tool" || roleOf(span) === "lookup") return [];
    const messages = spanMessages(span)[side];
    const text = messages.length > 0 ? spoken(messages, side) : payloadOf(span, side);
    return text ? [{ span, text }] : [];
  });
  const inner = tree.below(texts.map(({ span }) => span));
  return texts.filter(({ span }) => !inner.has(span));
}

function spoken(messages: readonly SpanMessage[], side: "input" | "output"): string | undefined {
  const role = side === "input" ? "user" : "assistant";
  return messages.filter((message) => message.role === role && message.text).at(-1)?.text;
}

/** Judges take the last assistant message for the final answer, so that must be the output. */
function endingWith(trace: TraceEvent[], output: string, at: string): TraceEvent[] {
  const messages = trace.filter((event) => event.type === "message");
  const last = messages.filter(({ role }) => role === "assistant").at(-1);
  if (output === "" || last?.content === output) return trace;
  return [...trace, { type: "message", role: "assistant", content: output, at }];
}
