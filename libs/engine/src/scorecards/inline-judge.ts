import {
  formatRef,
  type GraderSpec,
  inlineJudgeSchema,
  type PinnedJudge,
  type Plan,
} from "@scorecast/core";

export type InlinePins = Pick<Plan, "judgeModel" | "inlineRubrics">;

export function isInlineJudge(grader: GraderSpec): boolean {
  return grader.id === "judge";
}

/** The grader `judge` as the anonymous model judge that it is. */
export function inlineJudge(
  grader: GraderSpec,
  { judgeModel, inlineRubrics }: InlinePins,
): PinnedJudge {
  const judging = inlineJudgeSchema.parse(grader.config ?? {});
  const judge: PinnedJudge = { id: grader.name ?? "inline", ref: null, judging, model: judgeModel };

  if (typeof judging.rubric === "object") {
    const ref = formatRef(judging.rubric);
    if (Object.hasOwn(inlineRubrics, ref)) judge.rubric = inlineRubrics[ref];
    else judge.unavailable = rubricNotFound(ref);
  }
  if (!judgeModel) {
    judge.unavailable ??= {
      code: "MODEL_NOT_CONFIGURED",
      reason:
        "The inline judge has no model. Set the run's judgeModel, or the workspace's default judge model.",
    };
  }
  return judge;
}

export function rubricNotFound(ref: string) {
  const reason = `There is no rubric "${ref}". Register it, or correct the judge's rubric.`;
  return { code: "RUBRIC_NOT_FOUND", reason } as const;
}
