import { z } from "zod";
import { entryFields } from "../parsing/common.ts";
import { runFields } from "./run.ts";

export const monitorDefaults = {
  sample: 1,
  settleSec: 10,
  maxWaitSec: 600,
  splitBy: ["service.version"],
  noTrafficSec: 900,
  noScoresSec: 900,
};

const name = z.string().min(1).max(200);
const seconds = (meaning: string) => z.number().min(0).max(604_800).optional().describe(meaning);
const share = "Give a share above 0 and up to 1, such as 0.1 for a tenth.";
const rate = "Give a rate above 0 and below 1, such as 0.9.";

export const monitorSchema = z
  .strictObject({
    ...entryFields,
    filter: z
      .strictObject({
        service: name.optional().describe("The service.name of the trace's root span."),
        name: name.optional().describe("The name of its root span."),
        attributes: z
          .record(name, name)
          .optional()
          .describe("Values that a span or its resource must have."),
      })
      .optional()
      .describe("Which traces it watches. Left out: all."),
    sample: z.number().gt(0, share).max(1, share).optional().describe("The share that is scored."),
    settleSec: seconds("A trace is scored once it has been quiet this long. Default: 10."),
    maxWaitSec: z
      .number()
      .min(1)
      .max(86_400)
      .optional()
      .describe("A trace that has waited this long for a worker is left unscored. Default: 600."),
    graders: runFields.graders.describe("As in a run."),
    judges: runFields.judges.describe("Refs. One that names a tag follows the tag."),
    required: runFields.required,
    judgeModel: runFields.judgeModel,
    keepReasoning: runFields.keepReasoning,
    runtime: runFields.runtime,
    budgetUsdPerDay: z.number().positive().optional().describe("For each day, from midnight UTC."),
    splitBy: z
      .array(name)
      .max(3)
      .optional()
      .describe("Attributes whose values get figures of their own. Default: service.version."),
    alert: z
      .strictObject({
        minPassRate: z
          .number()
          .gt(0, rate)
          .lt(1, rate)
          .optional()
          .describe("Alerts on strong evidence that the pass rate is below this."),
        noTrafficSec: seconds("Alerts after this long with no trace. Default: 900; 0 for never."),
        noScoresSec: seconds("Alerts after this long with no score. Default: 900; 0 for never."),
      })
      .optional()
      .describe("Left out: it raises no alerts."),
  })
  .refine(({ graders = [], judges = [] }) => graders.length + judges.length > 0, {
    path: ["judges"],
    error: "There is nothing to score the traces with. Add a judge or a grader.",
  });

export type MonitorContent = Omit<z.infer<typeof monitorSchema>, "id" | "version">;
