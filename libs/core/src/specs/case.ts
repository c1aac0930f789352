import { z } from "zod";
import { jsonAsText } from "../exact-json.ts";
import { graderSpecSchema } from "../graders/grader-spec.ts";
import { folderFilesSchema } from "../harness/folder-path.ts";
import { jsonObjectSchema, timeoutSchema } from "./common.ts";

const messageSchema = z.strictObject({
  role: z.string().min(1),
  content: z.string(),
  name: z.string().optional(),
});
export type Message = z.infer<typeof messageSchema>;

const caseEnvSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("prompt") }),
  z.strictObject({
    kind: z.literal("repo"),
    files: folderFilesSchema.describe("Relative paths and their text."),
    setup: z.array(z.string()).min(1).optional().describe("A command, as an argument list."),
  }),
]);

export const caseIdSchema = z
  .string()
  .min(1)
  .max(500)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "A case id cannot hold control characters or line breaks.");

/** Source material: one text, or a list of passages. */
export const contextSchema = z.union([z.string(), z.array(z.string())]);

export const caseSpecSchema = z.strictObject({
  id: caseIdSchema.optional().describe("Left out: the row number, from 1."),
  task: z.string().optional(),
  expected: z.string().optional(),
  alternatives: z.array(z.string()).optional(),
  messages: z.array(messageSchema).optional(),
  vars: jsonObjectSchema.optional(),
  context: contextSchema.optional(),
  env: caseEnvSchema.optional(),
  image: z.string().optional(),
  timeoutSec: timeoutSchema.optional(),
  graders: z.array(graderSpecSchema).optional(),
  tags: z.array(z.string()).optional(),
  metadata: jsonObjectSchema.optional(),
});

/** A case as a user writes it. */
export type CaseSpec = z.infer<typeof caseSpecSchema>;

/** A case as it is stored, with its id and task filled in. */
export type Case = CaseSpec & { id: string; task: string };

/** Without a `task`, it is the text rendering of the messages or vars. */
export function taskOf({ task, messages, vars }: CaseSpec): string | undefined {
  if (task !== undefined) return task;
  if (messages?.length)
    return messages.map(({ role, content }) => `${role}: ${content}`).join("\n\n");
  const entries = Object.entries(vars ?? {});
  if (entries.length === 0) return undefined;
  return entries.map(([name, value]) => `${name}: ${jsonAsText(value)}`).join("\n");
}
