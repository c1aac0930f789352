import { z } from "zod";
import {
  type Dialect,
  strictSchema,
  toolFields,
  toolParameters,
  unchecked,
  wellFormedText,
} from "./dialect.ts";

const text = wellFormedText.regex(/\S/, "text must not be blank");

const block = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text }),
  z.strictObject({
    type: z.literal("image"),
    source: z.strictObject({
      type: z.literal("base64"),
      media_type: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]),
      data: z.string().max(10 * 1024 * 1024),
    }),
  }),
]);

const request = z.strictObject({
  model: z.string().min(1),
  max_tokens: z.int().positive(),
  system: wellFormedText.optional(),
  messages: z
    .array(
      z.strictObject({
        role: z.enum(["user", "assistant"]),
        content: z.union([text, z.array(block).min(1)]),
      }),
    )
    .min(1),
  output_config: z
    .strictObject({
      format: z.strictObject({ type: z.literal("json_schema"), schema: strictSchema }).optional(),
      effort: z.enum(["low", "medium", "high", "xhigh", "max"]).optional(),
    })
    .optional(),
  temperature: z.number().min(0).max(1).optional(),
  top_p: z.number().min(0).max(1).optional(),
  stream: z.literal(false).optional(),
  stop_sequences: z.array(z.string()).optional(),
  service_tier: z.enum(["auto", "standard_only"]).optional(),
  ...unchecked("top_k", "thinking", "metadata", "tool_choice"),
  tools: z.array(z.strictObject({ ...toolFields, input_schema: toolParameters })).optional(),
  ...unchecked("cache_control", "inference_geo", "speed"),
});

const errorTypes: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  504: "timeout_error",
  529: "overloaded_error",
};

export const anthropic: Dialect = {
  provider: "anthropic",
  key: (headers) => headers["x-api-key"],

  read(body, headers) {
    if (!headers["anthropic-version"]) throw new Error("the anthropic-version header is required");
    const { model, system, messages } = request.parse(body);
    const blocks = messages.flatMap(({ content }) =>
      typeof content === "string" ? [{ type: "text" as const, text: content }] : content,
    );
    const texts = blocks.flatMap((item) => (item.type === "text" ? item.text : []));
    const images = blocks.flatMap((item) =>
      item.type === "image" ? `data:${item.source.media_type};base64,${item.source.data}` : [],
    );
    return { model, prompt: [...(system ? [system] : []), ...texts].join("\n\n"), images };
  },

  completion({ number, model }, answer) {
    const { toolCalls, refusal, thinking, cutOff, usage } = answer;
    const said = answer.text ?? refusal;
    return {
      id: `msg_${number}`,
      type: "message",
      role: "assistant",
      model,
      content: [
        ...(thinking ? [{ type: "thinking", thinking, signature: "scripted" }] : []),
        ...(said ? [{ type: "text", text: said }] : []),
        ...(toolCalls ?? []).map(({ name, arguments: input }, index) => ({
          type: "tool_use",
          id: `toolu_${number}_${index}`,
          name,
          input,
        })),
      ],
      stop_reason: refusal
        ? "refusal"
        : cutOff
          ? "max_tokens"
          : toolCalls
            ? "tool_use"
            : "end_turn",
      stop_sequence: null,
      usage: usage && {
        input_tokens: usage.inputTokens - (usage.cachedTokens ?? 0),
        cache_read_input_tokens: usage.cachedTokens ?? 0,
        output_tokens: usage.outputTokens,
      },
    };
  },

  error: (status, message, code) => ({
    type: "error",
    error: { type: code ?? errorTypes[status] ?? "api_error", message },
  }),
};
