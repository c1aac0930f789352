import type { StepResult } from "@scorecast/core";
import { previewJudge, tryJudge } from "@scorecast/engine";
import { builder } from "../builder.ts";
import { resultOf } from "../problem.ts";
import { CaseScoreRef } from "./case-score.ts";
import { given } from "./inputs.ts";

const TryInput = builder.inputType("JudgeTryInput", {
  description: "A judge (judge or draft) and a case (case, or caseId with scorecardId or dataset).",
  fields: (t) => ({
    judge: t.string({ description: "A ref." }),
    draft: t.field({ type: "JSON", description: "A judge's spec." }),
    rubricDraft: t.field({
      type: "JSON",
      description:
        "A rubric's spec, in place of the judge's. Alone, it uses the default judge model.",
    }),
    scorecardId: t.id(),
    dataset: t.string(),
    caseId: t.string(),
    trial: t.int(),
    case: t.field({ type: "JSON", description: "A case's spec." }),
    output: t.string({ description: "In place of the stored one." }),
    against: t.string({ description: "For a pairwise judge, the other output." }),
  }),
});

const PromptRef = builder
  .objectRef<Awaited<ReturnType<typeof previewJudge>>>("JudgePrompt")
  .implement({
    fields: (t) => ({
      prompt: t.exposeString("text"),
      images: t.int({ resolve: ({ images }) => images.length }),
      evidenceShortened: t.exposeBoolean("shortened"),
    }),
  });

const TriedRef = builder.objectRef<StepResult>("JudgeTried").implement({
  fields: (t) => ({
    scores: t.field({
      type: [CaseScoreRef],
      resolve: ({ scores, detail }) =>
        scores.map((score, index) => ({
          score,
          loadDetail: index === 0 ? async () => detail : undefined,
        })),
    }),
  }),
});

const PreviewResult = resultOf("JudgePreviewResult", PromptRef, ["InvalidSpec", "EntryNotFound"]);
const TryResult = resultOf("JudgeTryResult", TriedRef, ["InvalidSpec", "EntryNotFound"]);

builder.queryField("judgePreview", (t) =>
  t.field({
    type: PreviewResult,
    role: "viewer",
    description: "The exact prompt for one case. No call is made.",
    args: { input: t.arg({ type: TryInput, required: true }) },
    resolve: (_root, { input }, { engine, actor }) => previewJudge(engine, actor, given(input)),
  }),
);

builder.mutationField("judgeTry", (t) =>
  t.field({
    type: TryResult,
    role: "member",
    description:
      "Runs a judge, saved or not, on one case. This is a paid call, and nothing is stored.",
    args: { input: t.arg({ type: TryInput, required: true }) },
    resolve: (_root, { input }, { engine, actor }) => tryJudge(engine, actor, given(input)),
  }),
);
