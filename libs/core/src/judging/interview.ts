import type { JsonObject } from "../json.ts";
import type { CallControl, ModelReply, ReplyCache, Transport } from "../ports.ts";
import { NotMeasured, type StepDetail } from "../scores/score.ts";
import type { JudgePrompt } from "./render-prompt.ts";

export interface Question<Verdict> {
  prompt: JudgePrompt;
  replySchema(): JsonObject;
  /** The usual length of a reply, for estimates. */
  replyTokens: number;
  read(reply: string): { verdict: Verdict } | { verdict?: undefined; problem: string };
}

/** Starts to look for the question's reply in the cache. */
export function lookUp<Verdict>(
  question: Question<Verdict>,
  identity: string | null,
  cache: ReplyCache | undefined,
) {
  const { images, text } = question.prompt;
  const key = [identity, images.length, ...images, text].join("\n");
  const cached = cache?.get(key);
  // Its failure belongs to the asking, which may never come.
  cached?.catch(() => {});
  return { ...question, cached, keep: (reply: string) => cache?.put(key, reply) };
}

const between = "\n\n———\n\n";

/** The questions put to a judge about one case, and the record of them, which outlasts an error. */
export class Interview {
  readonly #started = performance.now();
  readonly #detail: StepDetail & { calls: number };
  /** For each question, the last prompt and reply. */
  readonly #exchanges: { prompt: string; raw?: string | undefined }[] = [];

  constructor(
    private readonly transport: Transport,
    private readonly control: CallControl,
    model: string | undefined,
  ) {
    this.#detail = { model, calls: 0, evidenceShortened: false };
  }

  /** Takes the cached reply, else asks, and once more if the verdict is invalid. */
  async ask<Verdict>(question: ReturnType<typeof lookUp<Verdict>>): Promise<Verdict> {
    const { text, images, shortened } = question.prompt;
    const exchange = { prompt: text, raw: await question.cached };
    this.#exchanges.push(exchange);
    this.#detail.evidenceShortened ||= shortened;
    const kept = exchange.raw && question.read(exchange.raw).verdict;
    if (kept) {
      this.#detail.cacheHits = (this.#detail.cacheHits ?? 0) + 1;
      this.#account({ costUsd: 0, usage: { inputTokens: 0, outputTokens: 0 } });
      return kept;
    }

    exchange.raw = undefined;
    for (let second = false; ; second = true) {
      const messages = [{ role: "user", content: exchange.prompt }];
      const request = { messages, images, replySchema: question.replySchema() };
      const reply = await this.transport(request, this.control).catch((error) => {
        if (error instanceof NotMeasured) exchange.raw = error.raw ?? exchange.raw;
        throw error;
      });
      exchange.raw = reply.text;
      this.#detail.calls += 1;
      this.#account(reply);
      if (reply.stop === "refused")
        throw new NotMeasured(
          "REFUSED",
          "The judge refused to assess this case. See its raw reply.",
        );
      if (reply.stop === "truncated")
        throw new NotMeasured(
          "TRUNCATED",
          'The reply was cut off. Raise the model\'s "maxTokens".',
        );

      const reading = question.read(reply.text);
      if (!("problem" in reading)) {
        question.keep(reply.text);
        return reading.verdict;
      }
      if (second)
        throw new NotMeasured("VERDICT_INVALID", `The judge was asked twice. ${reading.problem}`);
      exchange.prompt = `${text}\n\nYour last reply could not be used. ${reading.problem} Answer again, in the form asked for.`;
    }
  }

  detail(): StepDetail {
    const replies = this.#exchanges.flatMap(({ raw }) => raw ?? []);
    return {
      ...this.#detail,
      prompt: this.#exchanges.map(({ prompt }) => prompt).join(between),
      raw: replies.length > 0 ? replies.join(between) : undefined,
      cached: this.#detail.cacheHits === this.#exchanges.length,
      durationMs: Math.round(performance.now() - this.#started),
    };
  }

  #account({ usage, costUsd }: Pick<ModelReply, "usage" | "costUsd">): void {
    const detail = this.#detail;
    detail.costUsd =
      costUsd === null || detail.costUsd === null ? null : (detail.costUsd ?? 0) + costUsd;
    if (!usage) return;
    detail.inputTokens = (detail.inputTokens ?? 0) + usage.inputTokens;
    detail.outputTokens = (detail.outputTokens ?? 0) + usage.outputTokens;
  }
}
