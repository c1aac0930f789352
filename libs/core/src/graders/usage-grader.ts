import { z } from "zod";
import type { Observation } from "../harness/observation.ts";
import type { MetricUnit } from "../scores/metric-plan.ts";
import { atLeast, defineGrader } from "./grader-kind.ts";

/** A grader of what a harness used up. It passes or fails only with `config.max`. */
export function usageGrader(usage: {
  id: string;
  summary: string;
  unit: MetricUnit;
  measure(observation: Observation): number;
}) {
  const { id, summary, unit, measure } = usage;
  return defineGrader({
    id,
    effort: () => "slight",
    summary,
    ignoresAnswer: true,
    config: z.strictObject({ max: z.number().min(0).optional() }),
    plan: ({ max }) => ({
      kind: "NUMERIC",
      unit,
      authority: max === undefined ? "none" : "check",
      lowerIsBetter: true,
    }),
    grade({ max }, { observation }) {
      const value = measure(observation);
      if (max === undefined) return { value };
      const pass = atLeast(max, value);
      return { value, pass, reason: pass ? undefined : `${value} is over the limit of ${max}.` };
    },
  });
}
