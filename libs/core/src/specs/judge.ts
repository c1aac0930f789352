import { z } from "zod";
import { entryFields, idSchema, refSchema, unitSchema } from "./common.ts";
import { providerSchema } from "./model.ts";
import { criteriaSchema } from "./rubric.ts";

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

export const judgeSchema = z.discriminatedUnion("kind", [
  z.strictObject({
    ...entryFields,
    kind: z.literal("model"),
    model: refSchema.describe("A ref to a Model, else a raw model name for `provider`."),
    provider: providerSchema.optional(),
    ...judgingFields,
  }),
  z.strictObject({
    ...entryFields,
    kind: z.literal("harness"),
    harness: refSchema,
    runtime: idSchema.optional(),
    ...judgingFields,
  }),
]);
export type JudgeSpec = z.infer<typeof judgeSchema>;

/** The `config` of the grader `judge`. */
export const inlineJudgeSchema = z.strictObject(judgingFields);
export type JudgingFields = z.infer<typeof inlineJudgeSchema>;
