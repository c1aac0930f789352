import { z } from "zod";
import {
  type Dialect,
  strictSchema,
  toolFields,
  toolParameters,
  unchecked,
  wellFormedText,
} from "./dialect.ts";

const part = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text: wellFormedText }),
  z.strictObject({
    type: z.literal("image_url"),
    image_url: z.object({ url: z.string().regex(/^data:image\/(png|jpeg|gif|webp);base64,./) }),
  }),
]);

const toolCall = z.strictObject({
  id: z.string(),
  type: z.literal("function"),
  function: z.strictObject({ name: z.string(), arguments: z.string() }),
});

const tool = z.strictObject({
  type: z.literal("function"),
  function: z.strictObject({ ...toolFields, parameters: toolParameters.optional() }),
});

const request = z.strictObject({
  model: z.string().min(1),
  messages: z
    .array(
      z
        .strictObject({
          role: z.enum(["system", "developer", "user", "assistant", "tool"]),
          content: z
            .union([wellFormedText, z.array(part).min(1), z.null().transform(() => "")])
            .default(""),
          name: z.string().optional(),
          tool_calls: z.array(toolCall).min(1).optional(),
          tool_call_id: z.string().optional(),
        })
        .refine(
          ({ role, tool_call_id }) => (role === "tool") === (tool_call_id !== undefined),
          "a tool's message, and no other, names the call that it answers",
        )
        .refine(
          ({ role, tool_calls }) => role === "assistant" || !tool_calls,
          "only the assistant calls tools",
        )
        .refine(
          ({ role, content }) =>
            role === "user" ||
            typeof content === "string" ||
            content.every(({ type }) => type === "text"),
          "only a user's message may hold an image",
        ),
    )
    .min(1),
  response_format: z
    .discriminatedUnion("type", [
      z.strictObject({ type: z.enum(["text", "json_object"]) }),
      z.strictObject({
        type: z.literal("json_schema"),
        json_schema: z.strictObject({
          name: z.string().regex(/^[\w-]{1,64}$/),
          strict: z.literal(true),
          schema: strictSchema,
        }),
      }),
    ])
    .optional(),
  max_tokens: z.int().positive().optional(),
  max_completion_tokens: z.int().positive().optional(),
  temperature: z.number().min(0).max(2).optional(),
  top_p: z.number().min(0).max(1).optional(),
  stream: z.literal(false).optional(),
  stop: z.union([z.string(), z.array(z.string()).max(4)]).optional(),
  ...unchecked("logprobs", "top_logprobs", "prediction", "tool_choice", "safety_identifier"),
  ...unchecked("prompt_cache_key", "prompt_cache_options", "prompt_cache_retention"),
  ...unchecked("seed", "user", "n", "reasoning_effort", "verbosity", "metadata", "store"),
  ...unchecked("frequency_penalty", "presence_penalty", "logit_bias", "service_tier"),
  tools: z.array(tool).min(1).optional(),
});

export const openai: Dialect = {
  provider: "openai",
  key: ({ authorization }) => /^Bearer (.*)/.exec(authorization ?? "")?.[1],

  read(body) {
    const { model, messages, response_format, max_tokens, max_completion_tokens } =
      request.parse(body);
    const parts = messages.flatMap(({ content }) =>
      typeof content === "string" ? [{ type: "text" as const, text: content }] : content,
    );
    const prompt = parts.flatMap((item) => (item.type === "text" ? item.text : [])).join("\n\n");
    if (max_tokens && max_completion_tokens)
      throw new Error("max_tokens and max_completion_tokens cannot both be set");
    if (response_format?.type === "json_object" && !/json/i.test(prompt))
      throw new Error("response_format json_object needs the word JSON in the messages");
    const images = parts.flatMap((item) => (item.type === "image_url" ? item.image_url.url : []));
    return { model, prompt, images };
  },

  completion: ({ number, model }, { text, toolCalls, refusal, thinking, cutOff, usage }) => ({
    id: `chatcmpl-${number}`,
    object: "chat.completion",
    created: Math.floor(Date.now() / 1000),
    model,
    choices: [
      {
        index: 0,
        finish_reason: cutOff ? "length" : toolCalls ? "tool_calls" : "stop",
        message: {
          role: "assistant",
          content: text,
          refusal: refusal ?? null,
          tool_calls: toolCalls?.map(({ name, arguments: given }, index) => ({
            id: `call_${number}_${index}`,
            type: "function",
            function: { name, arguments: JSON.stringify(given) },
          })),
          reasoning_content: thinking,
        },
      },
    ],
    usage: usage && {
      prompt_tokens: usage.inputTokens,
      completion_tokens: usage.outputTokens,
      total_tokens: usage.inputTokens + usage.outputTokens,
      prompt_tokens_details: { cached_tokens: usage.cachedTokens ?? 0 },
    },
  }),

  error: (status, message, code) => ({
    error: {
      message,
      type: code ?? (status >= 500 ? "server_error" : "invalid_request_error"),
      param: null,
      code: code ?? null,
    },
  }),
};
