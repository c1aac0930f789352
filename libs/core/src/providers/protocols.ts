import { anthropic } from "./anthropic.ts";
import { openai } from "./openai.ts";

/** The providers, by the name that a model gives. The schemas and the secrets' rules follow from it. */
export const protocols = { openai, anthropic };
export type Provider = keyof typeof protocols;
