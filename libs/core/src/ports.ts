import type { Tool } from "./harness/tools.ts";
import type { JsonObject } from "./json.ts";
import type { TokenUsage } from "./scores/score.ts";
import type { Message } from "./specs/case.ts";

export interface ModelRequest {
  messages: Message[];
  /** `data:` URLs, attached to the last message. */
  images?: string[] | undefined;
  /** The JSON Schema that the reply should fit, where the transport can ask for that. */
  replySchema?: JsonObject | undefined;
  tools?: Tool[] | undefined;
}

export interface ToolCall {
  id: string | undefined;
  name: string;
  /** As the model wrote them: JSON text, unless it erred. */
  arguments: string;
}

export interface ModelReply {
  text: string;
  toolCalls?: ToolCall[] | undefined;
  stop: "end" | "truncated" | "refused";
  usage?: TokenUsage | undefined;
  /** Null when the price is unknown. */
  costUsd: number | null;
}

/** How a run keeps hold of the calls that are made for it. */
export interface CallControl {
  /** Aborts on cancel and on shutdown. */
  signal: AbortSignal;
  /**
   * Called before every attempt of every call, and now and then while one waits for its turn.
   * Throws when the run is paused or out of budget.
   */
  admit(): void;
  /**
   * Called twice a second while a call waits for its provider, with the provider's `failure` if that
   * is down. It may throw, to give the call up.
   */
  waiting?: ((reason: string, failure?: string) => void) | undefined;
  /** Called once for every call that was answered, with its cost: null when that is unknown. */
  spend(costUsd: number | null, call?: ModelCallUsage): void;
}

export interface ModelCallUsage {
  usage?: TokenUsage | undefined;
  /** For a priced model that reported no usage: what a budget counts in place of the cost. */
  estimateUsd?: number | undefined;
}

/** Throws `NotMeasured` or `RunMustPause`, and lets what `control` throws pass through. */
export type Transport = (request: ModelRequest, control: CallControl) => Promise<ModelReply>;

export interface Embedding {
  vector: Float32Array;
  cached: boolean;
}

/** Throws as a `Transport` does. */
export type Embedder = (text: string, control: CallControl) => Promise<Embedding>;

export interface SecretReader {
  /**
   * A secret's value, for sending to `origin` (null: to a local process). Undefined when there is
   * none. Throws `NotMeasured` when it cannot be decrypted or may not go to that origin.
   */
  read(name: string, origin: string | null): Promise<string | undefined>;
  /** A secret that configures Scorecast and is sent nowhere, such as `OPENAI_BASE_URL`. */
  setting(name: string): Promise<string | undefined>;
}

export interface ReplyCache {
  /** `key` is the full text that identifies a call; the store hashes it. */
  get(key: string): Promise<string | undefined>;
  put(key: string, reply: string): void;
}

/** One-time URLs to which a harness pushes its observation. */
export interface Egress {
  open(): Promise<{
    url: string;
    /** Resolves with the JSON that was POSTed to `url`. */
    take(signal: AbortSignal): Promise<unknown>;
    close(): Promise<void>;
  }>;
}
