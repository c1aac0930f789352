import { z } from "zod";
import { idSchema, refSchema, unitSchema } from "../parsing/common.ts";
import { providerSchema } from "../providers/model.ts";
import type { Pinned } from "../scorers/pinned.ts";
import type { ScorerRef } from "../scorers/scorer-kind.ts";
import { type Criterion, criteriaSchema, type evidenceKinds, type RubricSpec } from "./rubric.ts";

/** How to judge, shared by registered judges and the inline judge. */
export const judgingFields = {
  rubric: z
    .union([z.string().min(1), z.strictObject({ id: idSchema, version: z.string().optional() })])
    .optional()
    .describe("The rubric's text, or a ref to a registered rubric."),
  criteria: criteriaSchema.optional(),
  promptTemplate: z.string().min(1).optional(),
  passThreshold: unitSchema.optional(),
};
export type JudgingFields = z.infer<z.ZodObject<typeof judgingFields>>;

export const modelFields = {
  model: refSchema.describe("A ref to a Model, else a raw model name for `provider`."),
  provider: providerSchema.optional(),
};

export function rubricRef({ rubric }: JudgingFields): ScorerRef<"rubric"> | undefined {
  return typeof rubric === "object" ? { kind: "rubric", ref: rubric } : undefined;
}

export type EvidenceKind = (typeof evidenceKinds)[number];

/** How one judge judges: its own fields laid over its rubric's. */
export interface Judging {
  text?: string | undefined;
  /** Empty: one score for the whole. */
  criteria: Criterion[];
  promptTemplate?: string | undefined;
  passThreshold?: number | undefined;
  requires: EvidenceKind[];
  withholds?: RubricSpec["withholds"];
}

export function judgingOf({
  config: judging,
  pins: { rubric },
}: {
  config: JudgingFields;
  pins: { rubric?: Pinned<"rubric"> | undefined };
}): Judging {
  return {
    text: typeof judging.rubric === "string" ? judging.rubric : rubric?.content.text,
    criteria: judging.criteria ?? rubric?.content.criteria ?? [],
    promptTemplate: judging.promptTemplate ?? rubric?.content.promptTemplate,
    passThreshold: judging.passThreshold,
    requires: rubric?.content.requires ?? [],
    withholds: rubric?.content.withholds,
  };
}

/** Such labels only classify: the criterion has no pass and no part in the overall score. */
export function isUnordered({ labels }: Criterion): boolean {
  return labels?.every(({ value }) => value === 0) ?? false;
}

export const unitScale = { min: 0, max: 1 };
