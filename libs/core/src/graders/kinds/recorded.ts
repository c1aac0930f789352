import { z } from "zod";
import type { RecordedScore } from "../../parsing/recorded-scores.ts";
import { defineScorer } from "../../scorers/scorer-kind.ts";
import { type Score, unmeasured } from "../../scores/score.ts";

export const recorded = defineScorer({
  id: "recorded",
  summary: "Takes the score of its name that came with a recorded output.",
  config: z.strictObject({ authority: z.enum(["check", "ground-truth"]).optional() }),
  ignoresAnswer: true,
  metrics: ({ metric, config: { authority = "check" } }) => [
    { metric, kind: null, unit: "NUMBER", authority },
  ],
  prepare: ({ metric }) => ({
    async run({ observation }) {
      const given = observation.scores?.find((score) => score.metric === metric);
      return { scores: [scoreOf(metric, given)] };
    },
  }),
});

function scoreOf(metric: string, given: RecordedScore | undefined): Score {
  if (!given) {
    const reason = `The output came with no score "${metric}". Send one in its "scores".`;
    return unmeasured(metric, { code: "NO_OUTPUT", reason });
  }
  const { value, pass, label, reason, error, skip } = given;
  if (error != null) return unmeasured(metric, { code: "SCRIPT_FAILED", reason: error });
  if (skip != null) return unmeasured(metric, { code: "NOT_APPLICABLE", reason: skip });
  return {
    metric,
    status: "MEASURED",
    value: value ?? Number(pass),
    pass: pass ?? undefined,
    label: label ?? undefined,
    reason: reason ?? undefined,
  };
}
