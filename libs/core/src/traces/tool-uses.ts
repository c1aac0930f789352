import { canonicalJson, isRecord } from "../json.ts";
import type { RequestedCall } from "./message-parts.ts";
import { roleOf, toolCallOf } from "./span-facts.ts";
import { spanMessages } from "./span-messages.ts";
import type { Span, SpanTree } from "./span-tree.ts";

export interface ToolUses {
  /** The tools that have spans of their own. */
  run: Map<Span, ReturnType<typeof toolCallOf>>;
  /** The calls that only the model's reply records, by the span of that reply. */
  requested: Map<Span, RequestedCall[]>;
}

/** Each call of a tool once, whether its own span tells of it, or the model's, or both. */
export function toolUses(tree: SpanTree): ToolUses {
  const run = new Map(toolSpans(tree).map((span) => [span, toolCallOf(span)]));
  const unmatched = new Map<string, Set<RequestedCall>>();
  for (const tool of run.values())
    for (const key of marksOf(tool))
      unmatched.set(key, (unmatched.get(key) ?? new Set()).add(tool));

  const lacksSpan = (request: RequestedCall) => {
    const [tool] = marksOf(request).flatMap(
      (key) => unmatched.get(key)?.values().next().value ?? [],
    );
    // Where a tool has spans, they are the record of it: a request without one did not run.
    if (!tool) return !unmatched.has(`name ${request.name}`);
    for (const key of marksOf(tool)) unmatched.get(key)?.delete(tool);
    // A span may have the arguments only by position, or not at all.
    if (!isRecord(tool.arguments)) tool.arguments = request.arguments ?? tool.arguments;
    return false;
  };
  const requestsOf = (span: Span) => spanMessages(span).output.flatMap(({ calls }) => calls);
  // An agent's span repeats the requests of the model's spans inside it.
  const asking = tree.innermost(tree.spans.filter((span) => requestsOf(span).length > 0));
  const requested = new Map(asking.map((span) => [span, requestsOf(span).filter(lacksSpan)]));
  return { run, requested };
}

/** What shows a request and a span to be one call, surest first. A span may bear a function's name. */
function marksOf({ id, name, arguments: given }: RequestedCall): string[] {
  const values = isRecord(given) && Object.keys(given).length > 0 && canonicalJson(given);
  return [
    id && `id ${id}`,
    values && `call ${name} ${values}`,
    `name ${name}`,
    values && `arguments ${values}`,
  ].flatMap((mark) => mark || []);
}

/** A tool that two libraries both report ran once. */
export function toolSpans(tree: SpanTree): Span[] {
  const tools = new Set(tree.spans.filter((span) => roleOf(span) === "tool"));
  return [...tools].filter((span) => {
    const parent = tree.parentOf(span);
    return !(parent && tools.has(parent) && toolCallOf(parent).name === toolCallOf(span).name);
  });
}
