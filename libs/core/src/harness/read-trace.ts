import { parseExactJson } from "../exact-json.ts";
import { isRecord, type Json, type JsonObject } from "../json.ts";
import { parseSpec } from "../parsing/parse-spec.ts";
import { formatPath, InvalidSpec } from "../problems.ts";
import { asText, first } from "../traces/attributes.ts";
import {
  contentText,
  isPartList,
  type RequestedCall,
  readParts,
  requestedCall,
} from "../traces/message-parts.ts";
import { type TraceEvent, traceEventSchema } from "./observation.ts";

type Fields = Record<string, unknown>;

/** Reads a list of trace events, or of chat messages, or JSON text of either. */
export function readTrace(given: unknown, at: readonly PropertyKey[]): TraceEvent[] {
  const value = typeof given === "string" ? parseExactJson(given) : given;
  const items = isRecord(value) ? value.messages : value;
  if (!Array.isArray(items))
    throw InvalidSpec.at(formatPath(at), "Give a list of trace events or chat messages, as JSON.");
  return items.flatMap((item: unknown, index) =>
    (isRecord(item) ? eventsOf(item as JsonObject) : [item]).map((event) =>
      parseSpec(traceEventSchema, isRecord(event) ? withoutNulls(event) : event, [...at, index]),
    ),
  );
}

/** Python and SQL write null for what is absent. */
export function withoutNulls(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null));
}

/** LangChain's messages have a `type` where others have a role. */
const langChainRoles = new Map<unknown, string>([
  ["system", "system"],
  ["human", "user"],
  ["ai", "assistant"],
  ["tool", "tool"],
]);

function eventsOf(item: JsonObject): Fields[] {
  const { type, role, name } = item;
  const ownRole = role === undefined && "content" in item && langChainRoles.get(type);
  if (ownRole) return eventsOf({ ...item, type: "message", role: ownRole });
  if (type === "tool_call") return [{ ...item, arguments: requestedCall(item).arguments }];
  if (type === "function" && isRecord(item.function)) return [toolCall(requestedCall(item))];
  if (type === "function_call") return [toolCall(requestedCall(item))];
  if (type === "function_call_output") return [toolResult(item.output, item.call_id)];
  if (type === "tool_result") return [{ ...item, content: contentText(item.content) }];
  if (type === "reasoning") return [];
  if (role === undefined || (type != null && type !== "message")) return [item];

  const content = first(item, "content", "refusal");
  const parts = Array.isArray(item.parts)
    ? item.parts
    : isPartList(content)
      ? content
      : [asText(content)];
  const { text, calls, results } = readParts(parts);
  if ((role === "tool" || role === "function") && results.length === 0)
    return [{ ...toolResult(content, item.tool_call_id), name }];

  const listed = [item.tool_calls, item.function_call].flat().filter(isRecord) as JsonObject[];
  const tools = [
    ...(listed.length > 0 ? listed.map(requestedCall) : calls).map(toolCall),
    ...results.map((result) => ({ type: "tool_result", ...result })),
  ];
  const { at, durationMs } = item;
  const message = {
    type: "message",
    role: role === "model" ? "assistant" : role,
    content: text,
    at,
    durationMs,
  };
  if (text === "" && tools.length > 0) return tools;
  // A reply that holds its calls' results was said after them.
  return calls.length > 0 && results.length > 0 ? [...tools, message] : [message, ...tools];
}

/** A call without a name is left for the schema to refuse. */
function toolCall({ name, ...call }: RequestedCall): Fields {
  return { type: "tool_call", name: name || undefined, ...call };
}

function toolResult(content: Json | undefined, id: unknown): Fields {
  return { type: "tool_result", id, content: contentText(content) };
}
