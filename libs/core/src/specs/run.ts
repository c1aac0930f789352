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
  user: userSchema.optional().describe("Plays the user of each case's conversation."),
  dataset: refSchema,
  harness: refSchema.optional(),
  harnessDraft: jsonObjectSchema
    .optional()
    .describe("A model harness as in an eval file, in place of a registered one."),
  model: refSchema.optional(),
  /** Each is checked by `parseRecordedOutput` as it is stored. */
  outputs: z.array(z.unknown()).optional(),
  outputsUpload: z.string().optional().describe("The id of an upload that holds recorded outputs."),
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
  open: z.boolean().optional().describe("Outputs are added later, until scorecardClose."),
  localHarness: refSchema
    .optional()
    .describe(
      "The harness that the client runs to get the outputs, so that it can be warned about.",
    ),
  limit: z.int().min(1).optional().describe("Makes the first cases the whole run."),
  gate: gateSchema.optional().describe("As in an eval file; baseline is a scorecard's id or name."),
  savedBaseline: z
    .unknown()
    .optional()
    .describe("The contents of a saved scorecard, as the gate's baseline."),
  allowMissingBaseline: z.boolean().optional(),
  dir: z.string().optional().describe("The eval file's folder. Personal mode only."),
  pins: z
    .array(z.string())
    .optional()
    .describe("The registry versions, by their ids, that bare ids mean here."),
  idempotencyKey: z
    .string()
    .min(1)
    .max(200)
    .optional()
    .describe("Starting again with the same key gives the first scorecard back."),
});
export type RunSpec = z.infer<typeof runSchema>;

/** A re-score keeps the cases and outputs of its parent. */
export const rescoreSchema = runSchema.omit({
  dataset: true,
  harness: true,
  harnessDraft: true,
  user: true,
  model: true,
  outputs: true,
  outputsUpload: true,
  open: true,
  localHarness: true,
  limit: true,
  trials: true,
  reuseOutputs: true,
});
