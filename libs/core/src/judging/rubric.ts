import { z } from "zod";
import { limits } from "../limits.ts";
import { entryFields, idSchema, unitSchema } from "../parsing/common.ts";

export const criterionSchema = z.strictObject({
  id: idSchema,
  description: z.string().min(1),
  weight: z.number().positive().default(1),
  passThreshold: unitSchema.optional(),
  scale: z.strictObject({ min: z.number(), max: z.number() }).optional(),
  labels: z
    .array(z.strictObject({ label: z.string().min(1), value: unitSchema }))
    .min(2)
    .optional(),
});
export type Criterion = z.infer<typeof criterionSchema>;

export const criteriaSchema = z.array(criterionSchema).min(1).max(limits.criteria);

export const evidenceKinds = ["expected", "context", "trace", "dom", "screenshot"] as const;

export const withheldKinds = ["expected", "answer"] as const;

export const rubricSchema = z
  .strictObject({
    ...entryFields,
    text: z.string().min(1).optional(),
    criteria: criteriaSchema.optional(),
    promptTemplate: z.string().min(1).optional(),
    requires: z.array(z.enum(evidenceKinds)).optional(),
    withholds: z.array(z.enum(withheldKinds)).optional().describe("What the judge is never shown."),
  })
  .refine(
    ({ text, criteria, promptTemplate }) => Boolean(text || criteria || promptTemplate),
    'A rubric needs at least one of "text", "criteria" and "promptTemplate".',
  );
export type RubricSpec = z.infer<typeof rubricSchema>;

/** A criterion that is scored from 1 to 5, and passes at 4. */
export function fivePoint(id: string, weight: number, description: string): Criterion {
  return { id, description, weight, scale: { min: 1, max: 5 }, passThreshold: 0.75 };
}
