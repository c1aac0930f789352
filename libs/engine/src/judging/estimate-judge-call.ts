import { modelPrice } from "@scorecast/adapters";
import {
  type Case,
  estimateTokens,
  judgingOf,
  type Observation,
  type PinnedJudge,
} from "@scorecast/core";
import { judgePrompt } from "./judge-prompt.ts";

const tokensPerRuling = 70;

/** A rough figure from lengths alone. It cannot know a model's hidden reasoning or a cache hit. */
export async function estimateJudgeCall(
  judge: PinnedJudge,
  item: Case,
  observation: Observation,
): Promise<{ inputTokens: number; outputTokens: number; costUsd: number | null }> {
  const { text, images } = judgePrompt(judge, item, observation);
  const inputTokens = estimateTokens(text, images.length);
  const outputTokens = Math.max(1, judgingOf(judge).criteria.length) * tokensPerRuling;
  const price = judge.model && !judge.harness ? await modelPrice(judge.model.content) : null;
  const costUsd = price && (inputTokens * price.input + outputTokens * price.output) / 1e6;
  return { inputTokens, outputTokens, costUsd };
}
