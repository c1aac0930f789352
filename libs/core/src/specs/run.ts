import { z } from "zod";
import { graderSpecSchema } from "../graders/grader-spec.ts";
import { limits } from "../limits.ts";
import { idSchema, jsonObjectSchema, refSchema } from "../parsing/common.ts";
import { gateSchema } from "./gate.ts";
import { userSchema } from "./user.ts";

/** The settings that an eval file's `run` and the API share. */
export const runFields = {
  name: z.string().min(1).max(200).optional(),
  graders: z.array(graderSpecSchema).optional().describe("In place of each case's own."),
  addGraders: z.array(graderSpecSchema).optional().describe("Beside each case's own."),
  required: z
    .array(z.string().min(1).max(400))
    .max(100)
    .optional()
    .describe("Metrics that must pass for a case to pass, such as judge:safety."),
  judges: z.array(refSchema).optional().describe("Refs; `quality@2.0.0 as new` renames one."),
  concurrency: z.int().min(1).max(limits.concurrency).optional(),
  trials: z.int().min(1).max(limits.trials).optional(),
  budgetUsd: z.number().positive().optional(),
  cache: z.boolean().optional(),
  keepReasoning: z.boolean().optional().describe("Grades an output with its reasoning block."),
  reuseOutputs: z
    .boolean()
    .optional()
    .describe(
      "Takes a model harness's replies from the cache, where the same call was made before.",
    ),
  stopEarly: z.boolean().optional().describe("Ends the run once its gate is settled."),
  seed: z.int32().min(0).optional().describe("With stopEarly: gives the order of the cases."),
  runtime: idSchema.optional(),
  judgeModel: refSchema.optional(),
  metadata: jsonObjectSchema.optional(),
};

export const runSchema = z.strictObject({
  ...runFields,
  user: userSchema.optional(),
  dataset: refSchema,
  harness: refSchema.optional(),
  /** A model harness that is not registered, in place of `harness`. */
  harnessDraft: jsonObjectSchema.optional(),
  model: refSchema.optional(),
  /** Each is checked by `parseRecordedOutput` as it is stored. */
  outputs: z.array(z.unknown()).optional(),
  outputsUpload: z.string().optional(),
  against: z
    .strictObject({
      scorecard: z.string().min(1).optional(),
      outputs: z.array(z.unknown()).optional(),
      outputsUpload: z.string().optional(),
    })
    .refine(
      (given) => Object.keys(given).length === 1,
      'Give one of "scorecard", "outputs" and "outputsUpload".',
    )
    .optional(),
  open: z.boolean().optional(),
  localHarness: refSchema.optional(),
  limit: z.int().min(1).optional(),
  gate: gateSchema.optional(),
  /** The contents of a `--save` file, in place of `gate.baseline`. */
  savedBaseline: z.unknown().optional(),
  allowMissingBaseline: z.boolean().optional(),
  /** The eval file's folder. Honoured in personal mode only. */
  dir: z.string().optional(),
  pins: z.array(z.string()).optional(),
  idempotencyKey: z.string().min(1).max(200).optional(),
});
export type RunSpec = z.infer<typeof runSchema>;
