import { asObject, asText, first, flattenedList, structured } from "./attributes.ts";
import { readMessage } from "./span-messages.ts";
import type { Span } from "./span-tree.ts";

export type SpanRole = "model" | "tool" | "lookup" | "other";

const roles: [SpanRole, RegExp][] = [
  ["model", /^(llm|chat|text_completion|generate_content)$/i],
  ["tool", /^(tool|execute_tool)$/i],
  ["lookup", /^(retriever|retrieval|reranker|embeddings?|guardrail|evaluator)$/i],
];

export function roleOf({ attributes }: Span): SpanRole {
  const kind = asText(first(attributes, "openinference.span.kind", "gen_ai.operation.name"));
  if (!kind && first(attributes, "gen_ai.request.model", "llm.model_name")) return "model";
  return roles.find(([, pattern]) => pattern.test(kind))?.[0] ?? "other";
}

function amount({ attributes }: Span, ...keys: string[]): number | undefined {
  const value = Number.parseFloat(asText(first(attributes, ...keys)));
  return Number.isFinite(value) && value >= 0 ? value : undefined;
}

export function modelCallOf(span: Span) {
  const tokens = (current: string, older: string) =>
    amount(
      span,
      `gen_ai.usage.${current}_tokens`,
      `gen_ai.usage.${older}_tokens`,
      `llm.token_count.${older}`,
    );
  const model = first(
    span.attributes,
    "gen_ai.response.model",
    "llm.model_name",
    "gen_ai.request.model",
  );
  return {
    model: asText(model) || undefined,
    inputTokens: tokens("input", "prompt"),
    outputTokens: tokens("output", "completion"),
    costUsd: amount(span, "llm.cost.total", "gen_ai.usage.cost"),
  };
}

export function hasUsage(span: Span): boolean {
  const { inputTokens, outputTokens } = modelCallOf(span);
  return (inputTokens ?? outputTokens) !== undefined;
}

export function toolCallOf({ attributes, name }: Span) {
  const read = (...keys: string[]) => first(attributes, ...keys);
  return {
    name: asText(read("gen_ai.tool.name", "tool.name")) || name.replace(/^execute_tool /, ""),
    id: asText(read("gen_ai.tool.call.id", "tool_call.id", "tool.id")) || undefined,
    arguments: structured(
      read("gen_ai.tool.call.arguments", "input.value", "gcp.vertex.agent.tool_call_args"),
    ),
    result: asText(
      read("gen_ai.tool.call.result", "output.value", "gcp.vertex.agent.tool_response"),
    ),
  };
}

export function documentsOf({ attributes }: Span): { id: string; text: string }[] {
  return flattenedList(attributes, "retrieval.documents").map((document) => ({
    id: asText(document["document.id"]),
    text: asText(document["document.content"]),
  }));
}

export function errorOf({ status, events, name }: Span): string | undefined {
  if (status.code !== "ERROR") return undefined;
  const exception = events.find((event) => event.name === "exception");
  return status.message || asText(exception?.attributes["exception.message"]) || `${name} failed`;
}

const payloadKeys = {
  input: ["input", "question", "query", "task", "prompt"],
  output: ["answer", "output", "final_answer", "response", "result"],
};

/** OpenInference's `input.value` or `output.value`, out of the envelope that frameworks put it in. */
export function payloadOf({ attributes }: Span, side: "input" | "output"): string | undefined {
  const raw = attributes[`${side}.value`];
  const wrapped = attributes[`${side}.mime_type`] !== "text/plain";
  const envelope = asObject(wrapped ? structured(raw) : raw);
  const role = side === "input" ? "user" : "assistant";
  // An envelope is itself a message only if it names a role.
  const messages = Array.isArray(envelope.messages)
    ? envelope.messages.map((item) => readMessage(item, role))
    : [readMessage(envelope, "")];
  const said = messages.filter((message) => message.role === role);
  const inner = payloadKeys[side].map((key) => envelope[key]).find((v) => typeof v === "string");
  // A message that only calls a tool says nothing, and neither does its JSON.
  if (inner === undefined && said.at(-1)?.calls.length) return said.at(-1)?.text || undefined;
  return inner ?? (said.at(-1)?.text || asText(raw) || undefined);
}
