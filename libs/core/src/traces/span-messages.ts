import type { Json, JsonObject } from "../json.ts";
import { asList, asObject, asText, first, flattenedList, structured } from "./attributes.ts";
import { contentText, type MessageParts, readParts, requestedCall } from "./message-parts.ts";
import type { Span } from "./span-tree.ts";

export interface SpanMessage extends MessageParts {
  role: string;
}

const roleNames = new Map([
  ["human", "user"],
  ["ai", "assistant"],
  ["model", "assistant"],
]);

const readSoFar = new WeakMap<Span, ReturnType<typeof readMessages>>();

/** What went into a span and what came out, from the first convention that has any. */
export function spanMessages(span: Span) {
  const messages = readSoFar.get(span) ?? readMessages(span);
  readSoFar.set(span, messages);
  return messages;
}

function readMessages(span: Span): { input: SpanMessage[]; output: SpanMessage[] } {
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
  if (system) input.unshift({ role: "system", text: system, calls: [], results: [] });
  return { input, output };
}

export function readMessage(value: Json, defaultRole: string): SpanMessage {
  const message = messageFields(value);
  const named = asText(first(message, "role", "message.role", "type")) || defaultRole;
  const role = roleNames.get(named) ?? named;
  const flattened = flattenedList(message, "message.contents").map((part) => ({
    type: part["message_content.type"] ?? null,
    text: part["message_content.text"] ?? null,
  }));
  const content = first(message, "parts", "content", "message.content") ?? flattened;
  const { text, calls, results } = readParts(partsIn(content));
  const listed = [
    ...asList(structured(message.tool_calls)),
    ...flattenedList(message, "tool_calls"),
    ...flattenedList(message, "message.tool_calls"),
  ].map(requestedCall);
  if (role === "tool" && results.length === 0) {
    const id = asText(first(message, "tool_call_id", "message.tool_call_id", "id")) || undefined;
    return { role, text: "", calls, results: [{ id, content: text }] };
  }
  // LangChain has a model's calls both in its list and among the parts.
  return { role, text, calls: listed.length > 0 ? listed : calls, results };
}

/** An attribute cannot hold a list of objects, so some libraries write a message's parts as JSON. */
function partsIn(content: Json): Json[] {
  if (Array.isArray(content)) return content;
  const parsed = structured(content);
  const isPart = (part: Json) =>
    /^(image_url|tool_use|tool_result)$/.test(asText(asObject(part).type)) ||
    (asObject(part).type === "text" && "text" in asObject(part));
  return Array.isArray(parsed) && parsed.length > 0 && parsed.every(isPart)
    ? parsed
    : [asText(content)];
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
