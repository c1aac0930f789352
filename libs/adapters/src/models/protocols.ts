import type { Provider } from "@scorecast/core";
import { anthropic } from "./anthropic.ts";
import { openai } from "./openai.ts";
import type { Protocol } from "./protocol.ts";

export const protocols: Record<Provider, Protocol> = { openai, anthropic };
