import { exactJson } from "../exact-json.ts";
import type { Observation, TraceEvent } from "../harness/observation.ts";

/** The last assistant message of the trace, or of its last turn, else the output. */
export function finalAnswer(observation: Pick<Observation, "output" | "trace" | "turns">): string {
  const trace = observation.trace.slice(observation.turns?.at(-1)?.traceFrom);
  const from = (role: string) => (event: TraceEvent) =>
    event.type === "message" && event.role === role && event.content !== "";
  // What came before the question that the model was last called with is an earlier turn's answer.
  const called = trace.findLastIndex(({ type }) => type === "llm_call");
  const asked = trace.slice(0, called + 1).findLastIndex(from("user"));
  const last = trace.slice(asked + 1).findLast(from("assistant"));
  return last?.type === "message" ? last.content : observation.output;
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
      return `[tool_call] ${event.name}(${exactJson(event.arguments)})`;
    case "tool_result":
      return `[tool_${event.isError ? "error" : "result"}] ${event.name ? `${event.name}: ` : ""}${event.content}`;
    default:
      return `[${event.type}] ${event.message}`;
  }
}
