import { notApplicable } from "../grader-kind.ts";
import { usageGrader } from "../usage-grader.ts";

export const latency = usageGrader({
  id: "latency",
  summary: "How long the output took to make, in seconds.",
  unit: "SECONDS",
  measure: ({ durationMs }) =>
    (durationMs ?? notApplicable('The time is unknown. Record "durationMs" with the output.')) /
    1000,
});
