import { z } from "zod";
import { idSchema, jsonObjectSchema } from "../specs/common.ts";

export const graderSpecSchema = z.strictObject({
  id: z.string(),
  name: idSchema.optional(),
  config: jsonObjectSchema.optional(),
});
export type GraderSpec = z.infer<typeof graderSpecSchema>;
