import type { IncomingHttpHeaders } from "node:http";

/** One call that the server accepted. */
export interface ModelCall {
  /** From 1, in order of arrival. */
  number: number;
  provider: "openai" | "anthropic";
  model: string;
  /** The text of all its messages, the system's too. */
  prompt: string;
  /** As `data:` URLs. */
  images: string[];
  /** With the query. */
  path: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  /** The client hung up before it had an answer. */
  aborted: boolean;
}

export interface ScriptedReply {
  /** Left out: a passing verdict. Null: no content. */
  text?: string | null;
  /** By default 100 in and 20 out. `cachedTokens` are part of the input. Null: none is reported. */
  usage?: { inputTokens: number; outputTokens: number; cachedTokens?: number } | null;
  delayMs?: number;
  /** Reasoning that comes before the text, in the provider's own form. */
  thinking?: string;
  /** With these and no `text`, the reply has no content. */
  toolCalls?: { name: string; arguments: unknown }[];
  refusal?: string;
  cutOff?: boolean;
  /** Answers with an error in the provider's shape. */
  status?: number;
  /** Such as `{code: "insufficient_quota"}`. With no `status`, it comes in a 200. */
  error?: { message?: string; code?: string };
  headers?: Record<string, string>;
  /** Sent as it is, in place of the provider's JSON. */
  html?: string;
  body?: unknown;
  /** Never answers. */
  hang?: boolean;
  /** Closes the connection with no answer. */
  drop?: boolean;
}

/** A string is the reply's text, and nothing is a passing verdict. */
export type Script = (
  call: ModelCall,
) => ScriptedReply | string | undefined | Promise<ScriptedReply | string | undefined>;
