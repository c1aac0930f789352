import { z } from "zod";
import { type Dialect, wellFormedText } from "./dialect.ts";
import { openai } from "./openai.ts";

/** About the 8,192 tokens that OpenAI takes. */
const text = wellFormedText.min(1).max(32_000, "the input is too long for this model");

const request = z.strictObject({
  model: z.string().min(1),
  input: z.union([text, z.array(text).min(1).max(2048)]),
  encoding_format: z.literal("float").optional(),
  dimensions: z.int().positive().optional(),
  user: z.string().optional(),
});

const inputsOf = (body: unknown) => [request.parse(body).input].flat();

/** How often each of the letters a to z occurs, so that a test can work a cosine out by hand. */
function letterCounts(input: string): number[] {
  return [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => input.split(letter).length - 1);
}

/** OpenAI's `/embeddings`. */
export const embeddings: Dialect = {
  ...openai,
  read: (body) => ({
    model: request.parse(body).model,
    prompt: inputsOf(body).join("\n\n"),
    images: [],
  }),
  completion: ({ model, body }, { usage }) => ({
    object: "list",
    model,
    // Last first: only `index` says which input an embedding is of.
    data: inputsOf(body)
      .map((input, index) => ({ object: "embedding", index, embedding: letterCounts(input) }))
      .reverse(),
    usage: usage && { prompt_tokens: usage.inputTokens, total_tokens: usage.inputTokens },
  }),
};
