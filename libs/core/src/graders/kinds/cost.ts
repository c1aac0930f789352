import { notApplicable } from "../grader-kind.ts";
import { usageGrader } from "../usage-grader.ts";

export const cost = usageGrader({
  id: "cost",
  summary: "What the output cost to make, in USD.",
  unit: "USD",
  measure: ({ costUsd }) =>
    costUsd ??
    notApplicable('The cost is unknown. Give the model a "price", or deliver "costUsd".'),
});
