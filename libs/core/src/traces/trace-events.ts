import type { TraceEvent } from "../harness/observation.ts";
import type { Span } from "./span.ts";
import { errorOf, hasUsage, modelCallOf, roleOf, toolCallOf } from "./span-facts.ts";
import { type SpanMessage, spanMessages } from "./span-messages.ts";
import { compareTimes, type SpanTree } from "./span-tree.ts";

export const isoTime = (ns: string) => new Date(Number(BigInt(ns) / 1_000_000n)).toISOString();

/** OTLP writes a time that was not set as 0. */
export const isSet = (ns: string) => ns !== "0";

export function millisecondsBetween(startNs: string, endNs: string): number | undefined {
  if (!isSet(startNs) || !isSet(endNs)) return undefined;
  return Math.max(0, compareTimes(endNs, startNs) / 1e6);
}

/** Wrappers repeat the usage of the calls inside them, so only the innermost report counts. */
function modelCalls(tree: SpanTree): Set<Span> {
  const metered = tree.innermost(tree.spans.filter(hasUsage));
  const covered = tree.below(metered);
  const unmetered = tree
    .innermost(tree.spans.filter((span) => roleOf(span) === "model" || hasUsage(span)))
    .filter((span) => !covered.has(span));
  return new Set([...metered, ...unmetered]);
}

/** A tool that two libraries both report ran once. */
function toolCalls(tree: SpanTree): Set<Span> {
  const tools = new Set(tree.spans.filter((span) => roleOf(span) === "tool"));
  const once = [...tools].filter((span) => {
    const parent = tree.parentOf(span);
    return !(parent && tools.has(parent) && toolCallOf(parent).name === toolCallOf(span).name);
  });
  return new Set(once);
}

export function traceEvents(tree: SpanTree): TraceEvent[] {
  const [calls, tools] = [modelCalls(tree), toolCalls(tree)];
  const toolsRun = new Set([...tools].map((span) => toolCallOf(span).name));
  const failures = new Set(tree.innermost(tree.spans.filter(errorOf)));
  const timeline: { ns: string; event: TraceEvent }[] = [];
  const add = (ns: string, event: TraceEvent) => timeline.push({ ns, event });
  const told = new Set<string>();

  for (const span of tree.spans) {
    const { startNs } = span;
    const endNs = compareTimes(span.endNs, startNs) < 0 ? startNs : span.endNs;
    const durationMs = millisecondsBetween(startNs, span.endNs);
    // Each call repeats the conversation so far. Counting lets a user say "yes" twice.
    const occurrences = new Map<string, number>();
    const tell = (ns: string, event: TraceEvent) => {
      const text = JSON.stringify(event);
      const occurrence = (occurrences.get(text) ?? 0) + 1;
      occurrences.set(text, occurrence);
      if (!told.has(occurrence + text)) add(ns, event);
      told.add(occurrence + text);
    };
    const { input, output } = spanMessages(span);

    for (const event of messageEvents(input, toolsRun)) tell(startNs, event);
    if (calls.has(span)) add(startNs, { type: "llm_call", ...modelCallOf(span), durationMs });
    for (const event of messageEvents(output, toolsRun)) tell(endNs, event);

    const error = errorOf(span);
    if (tools.has(span)) {
      const { result, name, id, arguments: args } = toolCallOf(span);
      const content = result || (error ?? "");
      add(startNs, { type: "tool_call", name, id, arguments: args, durationMs });
      add(endNs, { type: "tool_result", name, id, content, isError: error !== undefined });
    } else if (error !== undefined && failures.has(span)) {
      add(endNs, { type: "error", message: error });
    }
  }
  return timeline
    .sort((a, b) => compareTimes(a.ns, b.ns))
    .map(({ ns, event }) => ({ ...event, at: isoTime(ns) }));
}

/** Where tools have spans of their own, those tell of the call and its result. */
function messageEvents(messages: readonly SpanMessage[], toolsRun: Set<string>): TraceEvent[] {
  return messages.flatMap(({ role, content, requests }): TraceEvent[] => {
    const shown = content !== "" && !(role === "tool" && toolsRun.size > 0);
    const asked = requests
      .filter(({ name }) => !toolsRun.has(name))
      .map((request): TraceEvent => {
        const message = `The model asked for the tool ${request.name}(${request.arguments})`;
        return { type: "log", message };
      });
    return shown ? [{ type: "message", role, content }, ...asked] : asked;
  });
}
