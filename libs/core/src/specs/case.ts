import { z } from "zod";
import { caseField, caseFieldTraits } from "../cases/case-field.ts";
import { env } from "../cases/env.ts";
import { expectedTools } from "../cases/expected-tools.ts";
import { relevant } from "../cases/relevant.ts";
import { scriptOf, turns } from "../cases/turns.ts";
import { jsonAsText } from "../exact-json.ts";
import { graderSpecSchema } from "../graders/grader-spec.ts";
import { isRecord } from "../json.ts";
import { jsonObjectSchema, timeoutSchema } from "../parsing/common.ts";

const messageSchema = z.strictObject({
  role: z.string().min(1),
  content: z.string(),
  name: z.string().optional(),
});
export type Message = z.infer<typeof messageSchema>;

export const caseIdSchema = z
  .string()
  .min(1)
  .max(500, { abort: true })
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "A case id cannot hold control characters or line breaks.");

const input = <Schema extends z.ZodType>(schema: Schema) =>
  caseField(schema, { toHarness: (value) => value });

const timeoutSec = caseField(timeoutSchema, {
  column: {
    wanted: "a number of seconds",
    fromText: Number,
    claims: (v) => Number(jsonAsText(v)) > 0,
  },
});
const graders = caseField(z.array(graderSpecSchema), {
  column: {
    wanted: "a JSON list of graders",
    claims: (v) => Array.isArray(v) && v.every(isRecord),
  },
});

export const caseSpecSchema = z.strictObject({
  id: caseIdSchema.optional().describe("Left out: the row number, from 1."),
  task: input(z.string()),
  expected: z.string().optional(),
  alternatives: z.array(z.string()).optional(),
  messages: input(z.array(messageSchema)),
  vars: input(jsonObjectSchema),
  context: input(z.union([z.string(), z.array(z.string())])),
  env,
  image: z.string().optional(),
  timeoutSec,
  graders,
  tags: z.array(z.string()).optional(),
  metadata: jsonObjectSchema.optional(),
  relevant,
  expectedTools,
  turns,
});

export const caseFields = Object.entries(caseSpecSchema.shape).map(([name, schema]) => ({
  name: name as keyof CaseSpec,
  schema,
  ...caseFieldTraits.get(schema),
}));

/** A case as a user writes it. */
export type CaseSpec = z.infer<typeof caseSpecSchema>;

/** A case as it is stored, with its id and task filled in. */
export type Case = CaseSpec & { id: string; task: string };

/** What a case asks. The expected answer and the metadata are no part of it. */
export function caseInput(given: Case): Omit<Case, "id"> {
  const asked = caseFields.flatMap(({ name, toHarness }) =>
    toHarness && given[name] !== undefined ? [[name, toHarness(given[name])]] : [],
  );
  return Object.fromEntries(asked);
}

/** Without a `task`, it is the first turn, or the text rendering of the messages or vars. */
export function taskOf({ task, turns, messages, vars }: CaseSpec): string | undefined {
  if (task !== undefined) return task;
  if (turns) return scriptOf({ turns })[0]?.content;
  if (messages?.length)
    return messages.map(({ role, content }) => `${role}: ${content}`).join("\n\n");
  const entries = Object.entries(vars ?? {});
  if (entries.length === 0) return undefined;
  return entries.map(([name, value]) => `${name}: ${jsonAsText(value)}`).join("\n");
}

/** All that a harness gets of a case. */
export const harnessInput = (given: Case, trial: number) => ({
  id: given.id,
  ...caseInput(given),
  trial,
});
export type HarnessInput = ReturnType<typeof harnessInput>;
