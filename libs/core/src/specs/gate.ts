import { z } from "zod";
import { unitSchema } from "../parsing/common.ts";

export const gateSchema = z.strictObject({
  minPassRate: unitSchema.optional(),
  metrics: z
    .record(
      z.string(),
      z.strictObject({
        minMean: z.number().optional(),
        maxMean: z.number().optional(),
        minPassRate: unitSchema.optional(),
      }),
    )
    .optional(),
  minCoverage: unitSchema.optional().describe("Default 1: all that apply are measured."),
  baseline: z.string().optional().describe("A saved scorecard, an id, or a name."),
  maxRegressed: z.int().min(0).optional(),
  alpha: z.number().gt(0).lt(1).optional().describe("Default 0.05."),
});
export type GateSpec = z.infer<typeof gateSchema>;
