import { z } from "zod";
import { judgeKinds } from "../judging/judge-kinds.ts";
import { entryFields } from "../parsing/common.ts";

/** Its other fields are its kind's own business. */
export type JudgeSpec = z.infer<z.ZodObject<typeof entryFields>> & { kind: string };

const specs = judgeKinds.map(({ id, summary, config }) =>
  z
    .strictObject({ ...entryFields, kind: z.literal(id), ...(config as z.ZodObject).shape })
    .describe(summary),
);
type KindSchema = (typeof specs)[number];

export const judgeSchema = z.discriminatedUnion(
  "kind",
  specs as [KindSchema, ...KindSchema[]],
) as z.ZodType<JudgeSpec, JudgeSpec & Record<string, unknown>>;
