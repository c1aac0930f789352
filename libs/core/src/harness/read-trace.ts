import { isRecord, type Json } from "../json.ts";
import { formatPath, InvalidSpec } from "../problems.ts";
import { parseSpec } from "../specs/parse-spec.ts";
import { type TraceEvent, traceEventSchema } from "./observation.ts";
import { parseJsonText } from "./parse-json-text.ts";

type Fields = Record<string, unknown>;

/** Reads a list of trace events, or of OpenAI or Anthropic chat messages, or JSON text of either. */
export function readTrace(given: unknown, at: readonly PropertyKey[]): TraceEvent[] {
  const value = typeof given === "string" ? parseJsonText(given) : given;
  const items = isRecord(value) ? value.messages : value;
  if (!Array.isArray(items))
    throw InvalidSpec.at(formatPath(at), "Give a list of trace events or chat messages, as JSON.");
  return items.flatMap((item: unknown, index) =>
    (isRecord(item) ? eventsOf(item) : [item]).map((event) =>
      parseSpec(traceEventSchema, isRecord(event) ? withoutNulls(event) : event, [...at, index]),
    ),
  );
}

/** Python and SQL write null for what is absent. */
export function withoutNulls(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null));
}

function eventsOf(item: Fields): Fields[] {
  const { type, role, content, name } = item;
  if (type === "function_call") return [toolCall(item, item.call_id)];
  if (type === "function_call_output") return [toolResult(item.output, item.call_id)];
  if (type === "tool_result") return [{ ...item, content: textOf(content) }];
  if (type === "reasoning") return [];
  if (role === undefined || (type != null && type !== "message")) return [item];
  if (role === "tool" || role === "function")
    return [{ ...toolResult(content, item.tool_call_id), name }];

  const blocks = Array.isArray(content) ? content.filter(isRecord) : [];
  const calls = [item.tool_calls, item.function_call].flat().filter(isRecord);
  const tools = [
    ...blocks.flatMap(toolBlock),
    ...calls.map((call) => toolCall(isRecord(call.function) ? call.function : call, call.id)),
  ];
  const text = textOf(content ?? item.refusal);
  const message = {
    type: "message",
    role,
    content: text,
    at: item.at,
    durationMs: item.durationMs,
  };
  return text === "" && tools.length > 0 ? tools : [message, ...tools];
}

function toolBlock(block: Fields): Fields[] {
  if (/tool_use$/.test(String(block.type))) return [toolCall(block, block.id)];
  if (!/tool_result$/.test(String(block.type))) return [];
  return [{ ...toolResult(block.content, block.tool_use_id), isError: block.is_error }];
}

function toolCall(call: Fields, id: unknown): Fields {
  const given = call.arguments ?? call.input ?? call.args;
  const parsed = typeof given === "string" ? parseJsonText(given) : undefined;
  return { type: "tool_call", name: call.name, id, arguments: (parsed ?? given) as Json };
}

function toolResult(content: unknown, id: unknown): Fields {
  return { type: "tool_result", id, content: textOf(content) };
}

/** Of content blocks only the text counts: thinking, images and tool use are not what was said. */
function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (content == null) return "";
  const isBlock = (part: unknown) =>
    isRecord(part) && /text|image|audio|file|document|tool_|thinking/.test(String(part.type));
  if (!Array.isArray(content) || !content.some(isBlock)) return JSON.stringify(content);
  return content
    .flatMap((part) => (isRecord(part) && typeof part.text === "string" ? part.text : []))
    .join("\n");
}
