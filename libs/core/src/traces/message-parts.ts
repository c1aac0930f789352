import type { Json, JsonObject } from "../json.ts";
import { asObject, asText, first, structured } from "./attributes.ts";

export interface RequestedCall {
  name: string;
  id: string | undefined;
  arguments: Json | undefined;
}

export interface ReturnedResult {
  name?: string | undefined;
  id: string | undefined;
  content: string;
  isError?: boolean | undefined;
}

export interface MessageParts {
  text: string;
  calls: RequestedCall[];
  results: ReturnedResult[];
}

const knownTypes = /text|image|audio|file|document|tool[_-]|thinking|reasoning|dynamic-tool/;
const untypedKeys = ["functionCall", "function_call", "toolUse"];
const untypedResultKeys = ["functionResponse", "function_response", "toolResult"];

/** Whether a list holds a message's parts, and not data of the application's own. */
export function isPartList(content: Json | undefined): content is Json[] {
  const isPart = (part: JsonObject) =>
    knownTypes.test(asText(part.type)) ||
    Object.keys(part).join() === "text" ||
    first(part, ...untypedKeys, ...untypedResultKeys) !== undefined;
  return Array.isArray(content) && content.map(asObject).some(isPart);
}

/**
 * The parts of a message, as OpenAI, Anthropic, Gemini, Bedrock, the AI SDK or OpenTelemetry write
 * them. Reasoning, images and what tools were sent or gave back are not its text.
 */
export function readParts(parts: Json[]): MessageParts {
  const texts: string[] = [];
  const calls: RequestedCall[] = [];
  const results: ReturnedResult[] = [];
  for (const item of parts) {
    const part = typeof item === "string" ? { text: item } : asObject(item);
    const type = asText(part.type);
    const call = /tool[_-](use|call)$/.test(type) ? part : first(part, ...untypedKeys);
    const result = /tool[_-](result|error|call_response)$/.test(type)
      ? part
      : first(part, ...untypedResultKeys);
    if (call) calls.push(requestedCall(call));
    else if (result) results.push(returnedResult(asObject(result)));
    else if (part.toolCallId) {
      // The AI SDK's chat messages have one part, `tool-<name>`, for a call and its result.
      const named = { toolName: type.replace(/^tool-/, ""), ...part };
      calls.push(requestedCall(named));
      if (first(part, "output", "errorText") !== undefined) results.push(returnedResult(named));
    } else if (!/reasoning|thinking/.test(type) && !part.thought)
      texts.push(asText(type === "text" ? first(part, "content", "text") : part.text));
  }
  return { text: texts.filter(Boolean).join("\n"), calls, results };
}

export function requestedCall(given: Json): RequestedCall {
  const call = { ...asObject(given), ...asObject(asObject(given).function) };
  return {
    name: asText(first(call, "toolName", "name", "tool_call.function.name")),
    id: idOf(call, "call_id", "tool_call.id"),
    arguments: structured(
      first(call, "arguments", "input", "args", "tool_call.function.arguments"),
    ),
  };
}

function returnedResult(part: JsonObject): ReturnedResult {
  const given = first(part, "content", "response", "result", "output", "error", "errorText");
  const { type, value } = asObject(given);
  // The AI SDK wraps a result with its kind.
  const wrapped = value !== undefined && /^(error-)?(text|json)$|^content$/.test(asText(type));
  const content = wrapped ? value : given;
  const failed =
    part.is_error ||
    part.isError ||
    /error/.test(asText(wrapped ? type : (part.state ?? part.type)));
  return {
    name: asText(first(part, "toolName", "name")) || undefined,
    id: idOf(part, "tool_use_id"),
    content: contentText(content),
    isError: failed ? true : undefined,
  };
}

const idOf = (part: JsonObject, ...keys: string[]) =>
  asText(first(part, ...keys, "toolCallId", "toolUseId", "id")) || undefined;

/** Text, the text of parts, or else JSON. */
export function contentText(content: Json | undefined): string {
  return isPartList(content) ? readParts(content).text : asText(content);
}
