import { z } from "zod";
import {
  entryFields,
  headerValueSchema,
  idSchema,
  jsonObjectSchema,
  timeoutSchema,
} from "../parsing/common.ts";
import { type Provider, protocols } from "./protocols.ts";

export const providerSchema = z.enum(Object.keys(protocols) as Provider[]);
export type { Provider };

export const modelSchema = z.strictObject({
  ...entryFields,
  provider: providerSchema,
  model: z.string().min(1),
  baseUrl: z.string().optional(),
  params: jsonObjectSchema.optional().describe("Sent in the request body as they are."),
  headers: z.record(z.string(), headerValueSchema).optional(),
  query: z.record(z.string(), z.string()).optional(),
  secret: idSchema.optional().describe("A name in the secret store, never the key itself."),
  price: z
    .strictObject({ input: z.number().min(0), output: z.number().min(0) })
    .optional()
    .describe("USD per million tokens."),
  outputMode: z.enum(["json_schema", "json_object", "text"]).optional(),
  maxTokens: z.int().positive().optional(),
  maxTokensField: z.enum(["max_completion_tokens", "max_tokens"]).optional(),
  timeoutSec: timeoutSchema.optional(),
  requestsPerMinute: z
    .number()
    .positive()
    .optional()
    .describe("The most calls a minute, from all the runs of one process."),
});
export type ModelSpec = z.infer<typeof modelSchema>;
