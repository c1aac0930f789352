import type { Observation, TraceEvent } from "./observation.ts";

/** The last assistant message of the trace, else the output. */
export function finalAnswer({ output, trace }: Pick<Observation, "output" | "trace">): string {
  const last = trace.findLast(
    (event) => event.type === "message" && event.role === "assistant" && event.content !== "",
  );
  return last?.type === "message" ? last.content : output;
}

/** A trace as text for a judge. Times and costs are left out, so equal runs give equal prompts. */
export function renderTrace(trace: readonly TraceEvent[]): string {
  // Further lines are indented, so that no content can pass for an event of its own.
  return trace.map((event) => renderEvent(event).replaceAll("\n", "\n  ")).join("\n");
}

function renderEvent(event: TraceEvent): string {
  switch (event.type) {
    case "message":
      return `[${event.role}] ${event.content}`;
    case "llm_call":
      return `[llm_call] ${event.model ?? ""}`.trimEnd();
    case "tool_call":
      return `[tool_call] ${event.name}(${JSON.stringify(event.arguments) ?? ""})`;
    case "tool_result":
      return `[tool_${event.isError ? "error" : "result"}] ${event.name ? `${event.name}: ` : ""}${event.content}`;
    default:
      return `[${event.type}] ${event.message}`;
  }
}
