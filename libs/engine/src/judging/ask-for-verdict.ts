import {
  type CallControl,
  type Criterion,
  type JudgePrompt,
  type ModelReply,
  NotMeasured,
  readVerdict,
  type StepDetail,
  type Transport,
  type Verdict,
  verdictSchema,
} from "@scorecast/core";

/**
 * Asks, and once more if the verdict is invalid. Every answered call is added to `detail` as it
 * happens, so that an error still accounts for what was spent.
 */
export async function askForVerdict(
  transport: Transport,
  criteria: readonly Criterion[],
  { text, images }: JudgePrompt,
  control: CallControl,
  detail: StepDetail,
): Promise<{ verdict: Verdict; reply: string }> {
  const replySchema = verdictSchema(criteria);
  const ask = async (content: string) => {
    detail.prompt = content;
    const messages = [{ role: "user", content }];
    const reply = await transport({ messages, images, replySchema }, control);
    account(detail, reply);
    if (reply.stop === "refused")
      throw new NotMeasured("REFUSED", "The judge refused to assess this case. See its raw reply.");
    if (reply.stop === "truncated")
      throw new NotMeasured("TRUNCATED", 'The reply was cut off. Raise the model\'s "maxTokens".');
    return { ...readVerdict(reply.text, criteria, text), reply: reply.text };
  };

  const first = await ask(text);
  if (first.verdict) return first;
  const second = await ask(
    `${text}\n\nYour last reply could not be used. ${first.problem} Answer again, in the form asked for.`,
  );
  if (second.verdict) return second;
  throw new NotMeasured("VERDICT_INVALID", `The judge was asked twice. ${second.problem}`);
}

function account(detail: StepDetail, { text, usage, costUsd }: ModelReply): void {
  detail.raw = text;
  detail.calls = (detail.calls ?? 0) + 1;
  detail.costUsd =
    costUsd === null || detail.costUsd === null ? null : (detail.costUsd ?? 0) + costUsd;
  if (!usage) return;
  detail.inputTokens = (detail.inputTokens ?? 0) + usage.inputTokens;
  detail.outputTokens = (detail.outputTokens ?? 0) + usage.outputTokens;
}
