import { parseExactJson } from "../exact-json.ts";
import type { Json, JsonObject } from "../json.ts";
import { asList, asObject, asText, first, structured } from "./attributes.ts";
import type { Span } from "./span-tree.ts";

type Attributes = Record<string, Json | undefined>;

/** What OpenInference writes in place of content that it was told to hide. */
const hidden = "__REDACTED__";

/** The span with its library's own attributes restated in the GenAI and OpenInference conventions. */
export function inStandardTerms(span: Span): Span {
  const stated = [aiSdk(span), openLlmetry(span.attributes), span.attributes]
    .flatMap((attributes) => Object.entries(attributes))
    .filter(([, value]) => value != null && value !== hidden);
  return { ...span, attributes: Object.fromEntries(stated) as JsonObject };
}

const aiSdkOperations: [RegExp, string][] = [
  [/^ai\.toolCall/, "execute_tool"],
  [/^ai\.(embed|rerank)/, "embeddings"],
  [/^ai\.\w+\.do(Generate|Stream)/, "chat"],
  [/^ai\.(generate|stream)(Text|Object)/, "invoke_agent"],
];

/** The Vercel AI SDK up to version 6, and version 7's `LegacyOpenTelemetry`. */
function aiSdk({ name, attributes }: Span): Attributes {
  const read = (...keys: string[]) => first(attributes, ...keys.map((key) => `ai.${key}`));
  const id = asText(read("operationId")) || name;
  const operation = aiSdkOperations.find(([pattern]) => pattern.test(id))?.[1];
  if (!operation) return {};

  const { system, prompt, messages } = asObject(structured(read("prompt")));
  const asked = messages ?? (typeof prompt === "string" ? [{ content: prompt }] : prompt);
  const instructions = typeof system === "string" ? [{ role: "system", content: system }] : [];
  const content = read("response.text", "response.object", "result.text", "result.object");
  const calls = read("response.toolCalls", "result.toolCalls");
  return {
    "gen_ai.operation.name": operation,
    "gen_ai.request.model": read("model.id"),
    "gen_ai.usage.input_tokens": read("usage.inputTokens", "usage.promptTokens"),
    "gen_ai.usage.output_tokens": read("usage.outputTokens", "usage.completionTokens"),
    "gen_ai.input.messages": read("prompt.messages") ?? [...instructions, ...asList(asked)],
    "gen_ai.output.messages":
      content || calls ? [{ content: content ?? "", tool_calls: calls ?? [] }] : undefined,
    "gen_ai.tool.name": read("toolCall.name"),
    "gen_ai.tool.call.id": read("toolCall.id"),
    "gen_ai.tool.call.arguments": read("toolCall.args", "toolCall.input"),
    "gen_ai.tool.call.result": decoded(read("toolCall.result", "toolCall.output")),
  };
}

/** OpenLLMetry records a workflow, task, agent or tool as a function's call and what it returned. */
function openLlmetry(attributes: JsonObject): Attributes {
  const kind = attributes["traceloop.span.kind"];
  if (!kind) return { "gen_ai.operation.name": modelOperation(attributes["llm.request.type"]) };
  const call = asObject(decoded(attributes["traceloop.entity.input"]));
  const returned = decoded(attributes["traceloop.entity.output"]);
  // Around LangChain, the values lie beside the call's options, which are its `kwargs`.
  const { kwargs, outputs, output = outputs } = asObject(returned);
  const result = kwargs === undefined ? returned : output;
  const own = first(call, "inputs", "input_str");
  const [listed, named] = [asList(call.args), asObject(call.kwargs)];
  if (kind === "tool") {
    return {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": attributes["traceloop.entity.name"],
      "gen_ai.tool.call.arguments": own ?? (listed.length > 0 ? listed : call.kwargs),
      "gen_ai.tool.call.result": result,
    };
  }
  const given = [...listed, ...Object.values(named)];
  const input = own ?? (given.length > 1 ? (listed.length > 0 ? given : named) : given[0]);
  return { ...payload("input", input), ...payload("output", result) };
}

const modelOperation = (type: Json | undefined) =>
  type === "completion" ? "text_completion" : type === "rerank" ? "reranker" : type;

const payload = (side: string, value: Json | undefined): Attributes => ({
  [`${side}.value`]: value,
  [`${side}.mime_type`]: typeof value === "string" ? "text/plain" : undefined,
});

/** These libraries write even a text as JSON. */
function decoded(value: Json | undefined): Json | undefined {
  if (typeof value !== "string" || /^\s*[[{]/.test(value)) return structured(value);
  const parsed = parseExactJson(value);
  return parsed === undefined ? value : parsed;
}
