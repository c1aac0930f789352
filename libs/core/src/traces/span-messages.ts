import type { Json, JsonObject } from "../json.ts";
import { asList, asObject, asText, first, flattenedList, structured } from "./attributes.ts";
import type { Span } from "./span.ts";

export interface SpanMessage {
  role: string;
  content: string;
  /** The tools that the model asked for. Only a tool's own span shows that it ran. */
  requests: { name: string; arguments: string }[];
}

const roleNames = new Map([
  ["human", "user"],
  ["ai", "assistant"],
  ["model", "assistant"],
]);

/** What went into a span and what came out, from the first convention that has any. */
export function spanMessages(span: Span): { input: SpanMessage[]; output: SpanMessage[] } {
  const attributes: JsonObject = Object.fromEntries(
    [...span.events, span].flatMap((each) => Object.entries(each.attributes)),
  );
  const read = (role: string, ...sources: Json[][]) =>
    (sources.find((source) => source.length > 0) ?? []).map((item) => readMessage(item, role));
  const listed = (key: string): Json[] => {
    const value = structured(attributes[key]);
    if (Array.isArray(value)) return value;
    if (!value) return [];
    const { messages } = asObject(value);
    return Array.isArray(messages) ? messages : [{ content: asText(attributes[key]) }];
  };
  const events = (name: RegExp) =>
    span.events.flatMap((event): Json[] => {
      const match = name.exec(event.name);
      if (!match) return [];
      const body = asObject(structured(event.attributes["gen_ai.event.content"]));
      const fields = { ...event.attributes, ...body };
      const message = structured(fields.message);
      const inner =
        message && asObject(message) === message ? message : { content: message ?? null };
      return [{ role: match[1] ?? null, ...(message ? asObject(inner) : fields) }];
    });

  const system = contentText(structured(attributes["gen_ai.system_instructions"]));
  const input = read(
    "user",
    listed("gen_ai.input.messages"),
    flattenedList(attributes, "llm.input_messages"),
    flattenedList(attributes, "gen_ai.prompt"),
    events(/^gen_ai\.(system|user|assistant|tool)\.message$/),
    listed("gen_ai.prompt"),
  );
  const output = read(
    "assistant",
    listed("gen_ai.output.messages"),
    flattenedList(attributes, "llm.output_messages"),
    flattenedList(attributes, "gen_ai.completion"),
    events(/^gen_ai\.choice$/),
    listed("gen_ai.completion"),
  );
  if (system) input.unshift({ role: "system", content: system, requests: [] });
  return { input, output };
}

export function readMessage(value: Json, defaultRole: string): SpanMessage {
  const message = messageFields(value);
  const role = asText(first(message, "role", "message.role", "type")) || defaultRole;
  const parts = flattenedList(message, "message.contents").map((part) => ({
    text: part["message_content.text"] ?? null,
  }));
  const calls = [
    ...asList(message.parts).filter((part) => asObject(part).type === "tool_call"),
    ...asList(structured(message.tool_calls)),
    ...flattenedList(message, "tool_calls"),
    ...flattenedList(message, "message.tool_calls"),
  ];
  return {
    role: roleNames.get(role) ?? role,
    content: contentText(first(message, "parts", "content", "message.content") ?? parts),
    requests: calls.map((call) => {
      const fields = { ...asObject(call), ...asObject(asObject(call).function) };
      return {
        name: asText(first(fields, "name", "tool_call.function.name")),
        arguments: asText(structured(first(fields, "arguments", "tool_call.function.arguments"))),
      };
    }),
  };
}

/** LangChain writes a message as a pair, under `data`, or as a call of its class. */
function messageFields(value: Json): JsonObject {
  if (typeof value === "string") return { content: value };
  if (Array.isArray(value)) return { role: value[0] ?? null, content: value[1] ?? null };
  const message = asObject(value);
  const kind = message.lc && /^(\w+)Message(Chunk)?$/.exec(asText(asList(message.id).at(-1)));
  if (kind) return { ...asObject(message.kwargs), type: kind[1]?.toLowerCase() ?? null };
  return { ...asObject(message.data), ...message };
}

/** Reasoning, images and tool requests are not the text of a message. */
function contentText(content: Json | undefined): string {
  if (!Array.isArray(content)) return asText(content);
  return content
    .map((item) => {
      const part = typeof item === "string" ? { text: item } : asObject(item);
      if (part.type === "tool_call_response") return asText(first(part, "response", "result"));
      return asText(part.type === "text" ? first(part, "content", "text") : part.text);
    })
    .filter(Boolean)
    .join("\n");
}
