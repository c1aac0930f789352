import { z } from "zod";
import { limits } from "../limits.ts";
import { refSchema } from "../parsing/common.ts";
import { isHarnessPlaceholder, placeholdersIn } from "../parsing/template.ts";

const ofTheCase = (name: string) =>
  isHarnessPlaceholder(name) && /^(task|context|case_id|trial|vars\..*)$/.test(name);

export const defaultMaxTurns = 8;

/** A run's simulated user. */
export const userSchema = z
  .strictObject({
    model: refSchema.optional().describe("The model that plays the user."),
    harness: refSchema.optional().describe("A program that plays the user, in place of a model."),
    instructions: z
      .string()
      .min(1)
      .max(100_000)
      .refine(
        (template) => placeholdersIn(template).every(ofTheCase),
        "Its placeholders can be {{task}}, {{context}}, {{case_id}}, {{trial}} and {{vars.name}}.",
      )
      .describe("Who the user is and what they want, such as {{vars.goal}}."),
    maxTurns: z.int().min(1).max(limits.turns).default(defaultMaxTurns),
  })
  .refine(
    ({ model, harness }) => (model === undefined) !== (harness === undefined),
    'Say who plays the user: give either "model" or "harness".',
  );
