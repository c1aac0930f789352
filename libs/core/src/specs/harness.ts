import { z } from "zod";
import {
  entryFields,
  headerValueSchema,
  idSchema,
  jsonObjectSchema,
  jsonSchema,
  refSchema,
  timeoutSchema,
} from "../parsing/common.ts";

const deliveryFields = {
  delivery: z.enum(["reference", "sentinel", "egress"]).optional(),
  target: z.string().optional().describe("For `reference`: a URL, or a file where it ran."),
};

export const harnessSchema = z.discriminatedUnion("kind", [
  z.strictObject({
    ...entryFields,
    kind: z.literal("model"),
    model: refSchema.optional().describe("Left out: the run's `model`."),
    system: z.string().optional(),
    examples: z
      .array(z.strictObject({ role: z.string().min(1), content: z.string() }))
      .optional()
      .describe("Messages to send between `system` and the case's own."),
    prompt: z.string().optional(),
    tools: z
      .array(jsonObjectSchema)
      .optional()
      .describe("Functions that the model may call: each has name, description and parameters."),
    timeoutSec: timeoutSchema.optional(),
  }),
  z.strictObject({
    ...entryFields,
    kind: z.literal("command"),
    command: z.array(z.string()).min(1),
    env: z.record(z.string(), z.string()).optional(),
    secrets: z.array(idSchema).optional(),
    network: z.boolean().optional().describe("Asks for the network in the sandbox."),
    timeoutSec: timeoutSchema.optional(),
    ...deliveryFields,
  }),
  z.strictObject({
    ...entryFields,
    kind: z.literal("http"),
    url: z.string(),
    body: jsonSchema.optional(),
    answerPath: z.string().optional().describe("A dotted path to the answer in the JSON reply."),
    contextPath: z.string().optional().describe("The same, to the passages that were retrieved."),
    tracePath: z.string().optional().describe("The same, to trace events or chat messages."),
    headers: z.record(z.string(), headerValueSchema).optional(),
    timeoutSec: timeoutSchema.optional(),
    ...deliveryFields,
  }),
]);
export type HarnessSpec = z.infer<typeof harnessSchema>;
