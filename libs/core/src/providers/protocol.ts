import type { JsonObject } from "../json.ts";
import type { ModelReply, ModelRequest, ToolCall } from "../ports.ts";
import type { TokenUsage } from "../scores/score.ts";

/** The settings of a model that shape its requests. */
export interface Model {
  model: string;
  params?: JsonObject | undefined;
  outputMode?: "json_schema" | "json_object" | "text" | undefined;
  maxTokens?: number | undefined;
  maxTokensField?: "max_completion_tokens" | "max_tokens" | undefined;
}

/** The totals include the parts that have rates of their own. */
export interface BilledUsage extends TokenUsage {
  cacheReadTokens: number;
  cacheWriteTokens: number;
  reasoningTokens: number;
}

export function plainUsage(inputTokens: number, outputTokens: number): BilledUsage {
  return { inputTokens, outputTokens, cacheReadTokens: 0, cacheWriteTokens: 0, reasoningTokens: 0 };
}

/** What any reply says of its call. */
export interface Billed {
  usage: BilledUsage | undefined;
  /** The cost, where the provider states one. */
  statedUsd?: number | undefined;
  /** Why the provider gave up in mid-answer. Such a reply is paid for, but never used. */
  brokeOff?: string | undefined;
}

export type Completion = Billed & Pick<ModelReply, "text" | "stop" | "toolCalls">;

/** All that differs between providers. */
export interface Protocol {
  baseUrl: string;
  /** The secret that moves `baseUrl`. */
  baseUrlSetting?: string;
  /** A bare model name that starts with this is taken to be this provider's. */
  namePrefix?: string;
  path: string;
  secret: string;
  headers(key: string | undefined): Record<string, string>;
  body(model: Model, request: ModelRequest, url: URL): object;
  /** The model with other settings, if the body of a rejection says which would be taken. */
  mend?(model: Model, rejection: string): Model | undefined;
  /** Undefined when the body is no completion. */
  read(body: Record<string, unknown>): Completion | undefined;
  embeddings?: {
    path: string;
    body(model: Model, texts: string[]): object;
    /** Undefined unless the body has a vector for each of the `count` texts. */
    read(
      body: Record<string, unknown>,
      count: number,
    ): (Billed & { vectors: number[][] }) | undefined;
  };
}

export function tokenCount(value: unknown): number | undefined {
  return typeof value === "number" && value >= 0 && Number.isSafeInteger(value) ? value : undefined;
}

/** Both providers write a reply's parts as `{type: "text", text}`, among parts of other types. */
export function textOfParts(parts: unknown[]): string {
  return (parts as ({ type?: unknown; text?: unknown } | null)[])
    .map((part) => (part?.type === "text" && typeof part.text === "string" ? part.text : ""))
    .join("");
}

/** The request's tools join any that the model's `params` has. Providers refuse an empty list. */
export function toolsOf({ params }: Model, tools: object[] = []): object {
  return tools.length > 0 ? { tools: [...[params?.tools ?? []].flat(), ...tools] } : {};
}

/** None for a call without a name. Some servers give the arguments as an object, and some as text. */
export function toolCall(id: unknown, name: unknown, given: unknown): ToolCall[] {
  if (typeof name !== "string") return [];
  const text = typeof given === "string" ? given : JSON.stringify(given ?? {});
  return [{ id: typeof id === "string" ? id : undefined, name, arguments: text.trim() || "{}" }];
}

const roles = new Map([
  ["system", "system"],
  ["developer", "developer"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["model", "assistant"],
]);

/** A case's messages may have any role. Providers refuse all but their own, and a bare `tool` too. */
export function chatMessages({ messages }: ModelRequest) {
  return messages.map((message) => ({
    ...message,
    role: roles.get(message.role.toLowerCase()) ?? "user",
  }));
}
