import { isRecord } from "../json.ts";
import type { ModelRequest } from "../ports.ts";
import { NotMeasured } from "../scores/score.ts";
import {
  type BilledUsage,
  type Completion,
  chatMessages,
  type Model,
  type Protocol,
  textOfParts,
  tokenCount,
  toolCall,
  toolsOf,
} from "./protocol.ts";

const defaultMaxTokens = 4096;
const maxImageBytes = 10 * 1024 * 1024;

const stops = new Map<unknown, Completion["stop"]>([
  ["max_tokens", "truncated"],
  ["model_context_window_exceeded", "truncated"],
  ["pause_turn", "truncated"],
  ["refusal", "refused"],
]);

export const anthropic: Protocol = {
  baseUrl: "https://api.anthropic.com",
  namePrefix: "claude",
  path: "/v1/messages",
  secret: "ANTHROPIC_API_KEY",
  headers: (key) => ({ "anthropic-version": "2023-06-01", ...(key && { "x-api-key": key }) }),

  body(model, request) {
    const system = chatMessages(request)
      .filter(isSystem)
      .map(({ content }) => content);
    return {
      max_tokens: model.maxTokens ?? defaultMaxTokens,
      ...model.params,
      ...toolsOf(
        model,
        request.tools?.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
      ),
      ...(system.length > 0 && { system: system.join("\n\n") }),
      output_config: outputConfig(model, request),
      model: model.model,
      messages: messagesOf(request),
    };
  },

  read({ content, stop_reason, usage }) {
    if (!Array.isArray(content)) return undefined;
    return {
      // The provider disowns such a reply. An empty one is invalid, and is asked for once more.
      text: stop_reason === "schema_enforcement_failed" ? "" : textOfParts(content),
      toolCalls: content
        .filter(isRecord)
        .flatMap(({ type, id, name, input }) =>
          /tool_use$/.test(String(type)) ? toolCall(id, name, input) : [],
        ),
      stop: stops.get(stop_reason) ?? "end",
      usage: isRecord(usage) ? usageOf(usage) : undefined,
    };
  },
};

const isSystem = ({ role }: { role: string }) => role === "system" || role === "developer";

/** This API has no `json_object` mode: there, as in `text`, the prompt alone asks for JSON. */
function outputConfig({ outputMode = "json_schema", params }: Model, request: ModelRequest) {
  const own = params?.output_config;
  if (!request.replySchema || outputMode !== "json_schema") return own;
  return {
    format: { type: "json_schema", schema: request.replySchema },
    ...(isRecord(own) && own),
  };
}

function messagesOf(request: ModelRequest): object[] {
  const { images = [] } = request;
  return chatMessages(request)
    .filter((message) => !isSystem(message))
    .map(({ role, content }, index, all) => ({
      role,
      content:
        images.length > 0 && index === all.length - 1
          ? [...images.map(imageBlock), { type: "text", text: content }]
          : content,
    }));
}

function imageBlock(url: string): object {
  const data = url.slice(url.indexOf(",") + 1);
  if (data.length > maxImageBytes) {
    throw new NotMeasured(
      "PROVIDER_ERROR",
      "The screenshot is past the 10 MB that Anthropic takes. Make it smaller, or save it as a JPEG.",
    );
  }
  const mediaType = url.slice("data:".length, url.indexOf(";"));
  return { type: "image", source: { type: "base64", media_type: mediaType, data } };
}

function usageOf(usage: Record<string, unknown>): BilledUsage | undefined {
  const fresh = tokenCount(usage.input_tokens);
  const outputTokens = tokenCount(usage.output_tokens);
  if (fresh === undefined || outputTokens === undefined) return undefined;
  const cacheReadTokens = tokenCount(usage.cache_read_input_tokens) ?? 0;
  const cacheWriteTokens = tokenCount(usage.cache_creation_input_tokens) ?? 0;
  // Here `input_tokens` leaves out what the cache read or wrote.
  const inputTokens = fresh + cacheReadTokens + cacheWriteTokens;
  return { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, reasoningTokens: 0 };
}
