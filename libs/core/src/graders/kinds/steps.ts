import { toolCallsOf } from "../evidence.ts";
import { usageGrader } from "../usage-grader.ts";

export const steps = usageGrader({
  id: "steps",
  summary: "Counts the tool calls in the trace.",
  unit: "COUNT",
  measure: (observation) => toolCallsOf(observation).length,
});
