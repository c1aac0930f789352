import type { PinnedJudge } from "../plan.ts";
import type { Criterion, evidenceKinds } from "../specs/rubric.ts";

export type EvidenceKind = (typeof evidenceKinds)[number];

/** How one judge judges: its own fields laid over its rubric's. */
export interface Judging {
  text?: string | undefined;
  /** Empty: one score for the whole. */
  criteria: Criterion[];
  promptTemplate?: string | undefined;
  passThreshold?: number | undefined;
  requires: EvidenceKind[];
}

export function judgingOf({ judging, rubric }: Pick<PinnedJudge, "judging" | "rubric">): Judging {
  return {
    text: typeof judging.rubric === "string" ? judging.rubric : rubric?.content.text,
    criteria: judging.criteria ?? rubric?.content.criteria ?? [],
    promptTemplate: judging.promptTemplate ?? rubric?.content.promptTemplate,
    passThreshold: judging.passThreshold,
    requires: rubric?.content.requires ?? [],
  };
}

/** Such labels only classify: the criterion has no pass and no part in the overall score. */
export function isUnordered({ labels }: Criterion): boolean {
  return labels?.every(({ value }) => value === 0) ?? false;
}

export const unitScale = { min: 0, max: 1 };
