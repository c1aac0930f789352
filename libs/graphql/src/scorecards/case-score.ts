import type { Score, StepDetail } from "@scorecast/core";
import { builder, type Context, orNull } from "../builder.ts";
import { ScoreStatusEnum } from "./summary.ts";

export interface CaseScore {
  score: Score;
  /** Only the first score of a grader or judge has one. */
  loadDetail?: ((context: Context) => Promise<StepDetail | undefined>) | undefined;
}

const nullable = { nullable: true } as const;

const ScoreDetailRef = builder.objectRef<StepDetail>("ScoreDetail").implement({
  description: "Each field is null where the grader or judge has no such thing.",
  fields: (t) => ({
    prompt: t.exposeString("prompt", nullable),
    raw: t.exposeString("raw", orNull("A judge's reply, or a command's output.")),
    model: t.exposeString("model", nullable),
    runtime: t.exposeString("runtime", orNull("Where a harness judge ran.")),
    inputTokens: t.exposeInt("inputTokens", nullable),
    outputTokens: t.exposeInt("outputTokens", nullable),
    costUsd: t.exposeFloat("costUsd", nullable),
    durationMs: t.exposeFloat("durationMs", nullable),
    calls: t.exposeInt("calls", nullable),
    cached: t.boolean({ resolve: ({ cached }) => cached ?? false }),
    evidenceShortened: t.boolean({
      resolve: ({ evidenceShortened }) => evidenceShortened ?? false,
    }),
  }),
});

const measured = ({ score }: CaseScore) => (score.status === "MEASURED" ? score : undefined);

export const CaseScoreRef = builder.objectRef<CaseScore>("CaseScore").implement({
  description: "A skipped or errored score has a code and a reason, and no value, pass or label.",
  fields: (t) => ({
    metric: t.string({ resolve: ({ score }) => score.metric }),
    status: t.field({ type: ScoreStatusEnum, resolve: ({ score }) => score.status }),
    value: t.float({ ...nullable, resolve: (own) => measured(own)?.value }),
    pass: t.boolean({ ...nullable, resolve: (own) => measured(own)?.pass }),
    label: t.string({ ...nullable, resolve: (own) => measured(own)?.label }),
    code: t.string({
      ...nullable,
      resolve: ({ score }) => (score.status === "MEASURED" ? null : score.code),
    }),
    reason: t.string({ ...nullable, resolve: ({ score }) => score.reason }),
    detail: t.field({
      type: ScoreDetailRef,
      ...nullable,
      description: "On the first score of each grader or judge that kept one.",
      resolve: ({ loadDetail }, _args, context) => loadDetail?.(context),
    }),
  }),
});
