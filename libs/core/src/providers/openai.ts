import { isRecord } from "../json.ts";
import type { ModelRequest } from "../ports.ts";
import {
  type Billed,
  type BilledUsage,
  chatMessages,
  type Model,
  type Protocol,
  textOfParts,
  tokenCount,
  toolCall,
  toolsOf,
} from "./protocol.ts";

export const openai: Protocol = {
  baseUrl: "https://api.openai.com/v1",
  baseUrlSetting: "OPENAI_BASE_URL",
  path: "/chat/completions",
  secret: "OPENAI_API_KEY",
  headers: (key): Record<string, string> => (key ? { authorization: `Bearer ${key}` } : {}),

  body: (model, request, url) => ({
    response_format: responseFormat(model, request),
    [maxTokensField(model, url)]: model.maxTokens,
    ...model.params,
    ...toolsOf(
      model,
      request.tools?.map((tool) => ({ type: "function", function: tool })),
    ),
    model: model.model,
    messages: messagesOf(request),
  }),

  mend: (model, rejection) =>
    model.maxTokens &&
    !model.maxTokensField &&
    /use .max_completion_tokens. instead/i.test(rejection)
      ? { ...model, maxTokensField: "max_completion_tokens" }
      : undefined,

  read(body) {
    const choice: unknown = Array.isArray(body.choices) ? body.choices[0] : undefined;
    if (!isRecord(choice)) return undefined;
    const finish = String(choice.finish_reason);
    const filtered = finish.startsWith("content_filter");
    const brokeOff = brokenFinishes.includes(finish) ? finish : undefined;
    if (!isRecord(choice.message) && !filtered && !brokeOff) return undefined;
    const { content, refusal } = fieldsOf(choice.message);
    const parts = Array.isArray(content) ? content : [];
    const text = typeof content === "string" ? content : textOfParts(parts);
    const refused = refusal || parts.map(fieldsOf).find(({ type }) => type === "refusal")?.refusal;
    const billed = { ...billOf(fieldsOf(body.usage)), brokeOff };
    if (refused || filtered)
      return { text: typeof refused === "string" ? refused : text, stop: "refused", ...billed };
    const stop = finish === "length" ? "truncated" : "end";
    return { text, toolCalls: toolCallsOf(fieldsOf(choice.message)), stop, ...billed };
  },

  embeddings: {
    path: "/embeddings",
    body: ({ model, params }, input) => ({ ...params, model, input, encoding_format: "float" }),
    read({ data, usage }, count) {
      const items = Array.isArray(data) ? data.map(fieldsOf) : [];
      // Gemini leaves an index of 0 out.
      const vectors = items
        .sort((a, b) => Number(a.index ?? 0) - Number(b.index ?? 0))
        .map(({ embedding }) => embedding);
      if (vectors.length !== count || !vectors.every(isVector)) return undefined;
      const { prompt_tokens, total_tokens, ...rest } = fieldsOf(usage);
      const counts = { prompt_tokens: prompt_tokens ?? total_tokens, completion_tokens: 0 };
      return { vectors, ...billOf({ ...rest, ...counts }) };
    },
  },
};

const isVector = (value: unknown): value is number[] =>
  Array.isArray(value) && value.length > 0 && value.every(Number.isFinite);

const brokenFinishes = ["error", "abort", "insufficient_system_resource"];

/** OpenAI's newer models refuse the old name. Ollama and others ignore the new one, in silence. */
function maxTokensField({ maxTokensField, params = {} }: Model, { hostname }: URL): string {
  if (maxTokensField) return maxTokensField;
  const isNew = "max_completion_tokens" in params || /(^|\.)(openai|azure)\.com$/.test(hostname);
  return isNew && !("max_tokens" in params) ? "max_completion_tokens" : "max_tokens";
}

const fieldsOf = (value: unknown) => (isRecord(value) ? value : {});

function toolCallsOf({ tool_calls, function_call }: Record<string, unknown>) {
  const calls = Array.isArray(tool_calls) && tool_calls.length > 0 ? tool_calls : [function_call];
  return calls.map(fieldsOf).flatMap((call) => {
    const called = fieldsOf(call.function ?? call.custom ?? call);
    return toolCall(call.id, called.name, called.arguments ?? called.input);
  });
}

function responseFormat({ outputMode = "json_schema" }: Model, { replySchema }: ModelRequest) {
  if (!replySchema || outputMode === "text") return undefined;
  if (outputMode === "json_object") return { type: outputMode };
  return { type: outputMode, json_schema: { name: "verdict", strict: true, schema: replySchema } };
}

function messagesOf(request: ModelRequest): object[] {
  const { images } = request;
  const messages = chatMessages(request);
  const last = messages.at(-1);
  if (!last || !images?.length) return messages;
  const content = [
    { type: "text", text: last.content },
    ...images.map((url) => ({ type: "image_url", image_url: { url } })),
  ];
  return [...messages.slice(0, -1), { ...last, content }];
}

function billOf(usage: Record<string, unknown>): Billed {
  const { cost, is_byok, cost_details } = usage;
  // With the user's own key at OpenRouter, `cost` is only the fee.
  const upstream = is_byok ? Number(fieldsOf(cost_details).upstream_inference_cost) : 0;
  const statedUsd = typeof cost === "number" && cost + upstream >= 0 ? cost + upstream : undefined;
  return { usage: usageOf(usage), statedUsd };
}

function usageOf(usage: Record<string, unknown>): BilledUsage | undefined {
  const inputTokens = tokenCount(usage.prompt_tokens);
  const outputTokens = tokenCount(usage.completion_tokens);
  if (inputTokens === undefined || outputTokens === undefined) return undefined;
  // No call takes no tokens: this is how some servers say that they did not count.
  if (inputTokens + outputTokens === 0) return undefined;
  const reasoningTokens =
    tokenCount(fieldsOf(usage.completion_tokens_details).reasoning_tokens) ?? 0;
  const { cached_tokens, cache_write_tokens } = fieldsOf(usage.prompt_tokens_details);
  const cacheReadTokens = Math.min(tokenCount(cached_tokens) ?? 0, inputTokens);
  return {
    inputTokens,
    // Some compatible servers count reasoning beside the completion, or only in the total.
    outputTokens: Math.max(
      reasoningTokens > outputTokens ? outputTokens + reasoningTokens : outputTokens,
      (tokenCount(usage.total_tokens) ?? 0) - inputTokens,
    ),
    cacheReadTokens,
    cacheWriteTokens: Math.min(tokenCount(cache_write_tokens) ?? 0, inputTokens - cacheReadTokens),
    reasoningTokens,
  };
}
