import { z } from "zod";
import { eachTurn } from "../cases/turns.ts";
import type { JsonObject } from "../json.ts";
import { idSchema } from "../parsing/common.ts";
import { ownMetricSchema } from "../parsing/recorded-scores.ts";
import type { ScorerKind } from "../scorers/scorer-kind.ts";
import { graderKinds } from "./grader-kinds.ts";

export type GraderSpec = {
  id: string;
  name?: string | undefined;
  not?: boolean | undefined;
  eachTurn?: boolean | undefined;
  config?: JsonObject | undefined;
};

const not = z.boolean().optional().describe("Swaps pass and fail.");

function specOf({ id, summary, config: own, metricName }: ScorerKind) {
  // People look for it in either place. No kind sees it.
  const config = own instanceof z.ZodObject ? own.safeExtend({ not }) : own;
  return z
    .strictObject({
      id: z.literal(id),
      name: (metricName ? idSchema : ownMetricSchema).optional(),
      not,
      eachTurn,
      config: config.safeParse({}).success ? config.optional() : config,
    })
    .describe(summary);
}

type KindSchema = ReturnType<typeof specOf>;

/** A union by kind, so that messages, the eval file's reader and editors all know each `config`. */
export const graderSpecSchema = z.discriminatedUnion(
  "id",
  graderKinds.map(specOf) as [KindSchema, ...KindSchema[]],
) as z.ZodType<GraderSpec, GraderSpec>;
