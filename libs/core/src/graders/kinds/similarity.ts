import { z } from "zod";
import { estimateTokens } from "../../judging/estimate-tokens.ts";
import { refSchema } from "../../parsing/common.ts";
import type { Embedding } from "../../ports.ts";
import { defineScorer, type Scored } from "../../scorers/scorer-kind.ts";
import { NotMeasured } from "../../scores/score.ts";
import { acceptedAnswers, expectSchema } from "../evidence.ts";
import { atLeast } from "../grader-kind.ts";

const config = z.strictObject({
  model: refSchema.describe("An embedding model, such as `openai:text-embedding-3-small`."),
  threshold: z.number().min(-1).max(1).optional(),
  expect: expectSchema,
});
type Config = z.infer<typeof config>;

const casesPerGroup = 16;

/** The output, then the answers that count as right. None if there is nothing to embed. */
function textsOf({ expect }: Config, { case: item, observation }: Scored): string[] {
  const texts = [observation.output, ...acceptedAnswers(expect, item)].map((text) => text.trim());
  return texts[0] ? texts.filter(Boolean) : [];
}

/** For looking ahead, where a case that will be skipped is no error yet. */
function likelyTexts(config: Config, scored: Scored): string[] {
  try {
    return textsOf(config, scored);
  } catch (error) {
    if (error instanceof NotMeasured) return [];
    throw error;
  }
}

function cosine(a: Float32Array, b: Float32Array): number {
  const dot = (x: Float32Array, y: Float32Array) =>
    x.reduce((sum, value, at) => sum + value * (y[at] ?? 0), 0);
  const value = dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  if (a.length === b.length && Number.isFinite(value)) return Math.max(-1, Math.min(1, value));
  throw new NotMeasured(
    "PROVIDER_ERROR",
    'The embeddings are all zeros, or differ in length. If the server\'s model changed, run with "cache: false".',
  );
}

export const similarity = defineScorer({
  id: "similarity",
  summary: "How close the output's meaning is to the expected answer's: the cosine of embeddings.",
  config,
  eachTurn: ({ expect }) => expect === undefined,
  refs: ({ model }) => ({ model: { kind: "model" as const, ref: model } }),
  metrics: ({ metric, config: { threshold } }) => [
    {
      metric,
      kind: "NUMERIC",
      unit: "NUMBER",
      authority: threshold === undefined ? "none" : "check",
    },
  ],
  estimate({ config, pins: { model } }, scored) {
    const inputTokens = estimateTokens(likelyTexts(config, scored).join(""));
    return inputTokens > 0 ? [{ model, inputTokens, outputTokens: 0 }] : [];
  },
  async prepare({ metric, config, pins }, tools) {
    const embed = await tools.embedder(pins.model);
    const { threshold } = config;
    // Cases that follow one another are embedded together, when the first of them runs.
    const groups = new WeakMap<
      object,
      { cases: readonly Scored[]; got?: Map<string, Promise<Embedding>> }
    >();

    return {
      anticipate(all) {
        for (let from = 0; from < all.length; from += casesPerGroup) {
          const group = { cases: all.slice(from, from + casesPerGroup) };
          for (const { observation } of group.cases) groups.set(observation, group);
        }
      },
      async run(input, control) {
        const texts = textsOf(config, input);
        const score = (value: number, reason?: string) => {
          const pass = threshold === undefined ? undefined : !reason && atLeast(value, threshold);
          return [{ metric, status: "MEASURED" as const, value, pass, reason }];
        };
        if (texts.length === 0) return { scores: score(0, "The output is empty.") };

        const group = groups.get(input.observation) ?? { cases: [input] };
        groups.delete(input.observation);
        group.got ??= new Map(
          group.cases
            .flatMap((scored) => likelyTexts(config, scored))
            .map((text) => [text, embed(text, control)]),
        );
        const { got } = group;
        // Another case's text may fail, which is that case's error alone.
        await Promise.allSettled(got.values());
        const embeddings = await Promise.all(
          texts.map((text) => got.get(text) ?? embed(text, control)),
        );
        const [output, ...answers] = embeddings.map(({ vector }) => vector);
        if (!output || answers.length === 0)
          throw new NotMeasured("NOT_APPLICABLE", "The expected answer is blank.");

        const cached = embeddings.every((embedding) => embedding.cached);
        return {
          scores: score(Math.max(...answers.map((answer) => cosine(output, answer)))),
          detail: { model: pins.model.content.model, cached, cacheHits: cached ? 1 : 0 },
        };
      },
    };
  },
});
