import type { TraceEvent } from "../harness/observation.ts";
import { errorOf, hasUsage, modelCallOf, roleOf } from "./span-facts.ts";
import { type SpanMessage, spanMessages } from "./span-messages.ts";
import { compareTimes, type Span, type SpanTree } from "./span-tree.ts";
import { toolUses } from "./tool-uses.ts";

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

const wholeMs = (ns: string) => `${(BigInt(ns) / 1_000_000n) * 1_000_000n}`;

/**
 * JavaScript's SDK cuts each span's start to a whole millisecond, so a tool can seem to overlap the
 * model calls around it. Such a call's time moves clear of the tool, within the same millisecond.
 */
function spanTimes(tree: SpanTree, calls: ReadonlySet<Span>, tools: Iterable<Span>) {
  const nested = tree.below([...calls]);
  const between = [...tools].filter((tool) => !nested.has(tool));
  const toolStarts = new Set(between.map(({ startNs }) => startNs));
  const toolEnds = new Set(between.map(({ endNs }) => wholeMs(endNs)));
  return (span: Span): [start: string, end: string] => {
    const { startNs, endNs } = span;
    if (compareTimes(endNs, startNs) < 0) return [startNs, startNs];
    if (!calls.has(span) || wholeMs(startNs) === wholeMs(endNs)) return [startNs, endNs];
    return [
      toolEnds.has(startNs) ? `${BigInt(startNs) + 999_999n}` : startNs,
      toolStarts.has(wholeMs(endNs)) ? wholeMs(endNs) : endNs,
    ];
  };
}

export function traceEvents(tree: SpanTree): TraceEvent[] {
  const calls = modelCalls(tree);
  const { run, requested } = toolUses(tree);
  const timesOf = spanTimes(tree, calls, run.keys());
  const spanless = new Map([...requested.values()].flat().map(({ id, name }) => [id, name]));
  // A tool's own span tells of its result. Without one, it is in what the model was sent next.
  const messageEvents = (messages: readonly SpanMessage[]) =>
    messages.flatMap(({ role, text, results }): TraceEvent[] => [
      ...results
        .filter(({ id }) => run.size === 0 || (id !== undefined && spanless.has(id)))
        .map(({ id, name = id && spanless.get(id), content, isError }) => ({
          type: "tool_result" as const,
          id,
          name,
          content,
          isError,
        })),
      ...(text === "" ? [] : [{ type: "message" as const, role, content: text }]),
    ]);
  const failures = new Set(tree.innermost(tree.spans.filter(errorOf)));
  const timeline: { ns: string; event: TraceEvent }[] = [];
  const add = (ns: string, event: TraceEvent) => timeline.push({ ns, event });
  const told = new Set<string>();

  for (const span of tree.spans) {
    const [startNs, endNs] = timesOf(span);
    const durationMs = millisecondsBetween(span.startNs, span.endNs);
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

    for (const event of messageEvents(input)) tell(startNs, event);
    if (calls.has(span)) add(startNs, { type: "llm_call", ...modelCallOf(span), durationMs });
    const asked = (requested.get(span) ?? []).map((call) => ({
      type: "tool_call" as const,
      ...call,
    }));
    // A reply that holds results came after its calls. Any other speaks first and calls then.
    const answered = output.some(({ results }) => results.length > 0);
    if (answered) for (const event of asked) add(endNs, event);
    for (const event of messageEvents(output)) tell(endNs, event);
    if (!answered) for (const event of asked) add(endNs, event);

    const error = errorOf(span);
    const tool = run.get(span);
    if (tool) {
      const { result, name, id, arguments: args } = tool;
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
