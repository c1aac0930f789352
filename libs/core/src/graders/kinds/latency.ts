import { NotMeasured } from "../../scores/score.ts";
import { notApplicable } from "../grader-kind.ts";
import { usageGrader } from "../usage-grader.ts";

const notRecorded = 'The time is unknown. Record "durationMs" with the output.';
const notTimed =
  'The output was reused, so it was not timed. Run without "reuseOutputs" to time it.';

export const latency = usageGrader({
  id: "latency",
  summary: "How long the output took to make, in seconds.",
  unit: "SECONDS",
  measure({ durationMs, reused }) {
    // A score that does not apply would be left out of the verdict, and so pass a limit unchecked.
    if (reused) throw new NotMeasured("UNSUPPORTED", notTimed);
    return (durationMs ?? notApplicable(notRecorded)) / 1000;
  },
});
