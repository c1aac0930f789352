import type { ScorecardSummary } from "@scorecast/client";

/** What `evaluate` throws for a run that started, and did not pass or did not finish. */
export class EvaluationFailed extends Error {
  override readonly name = "EvaluationFailed";
  declare readonly scorecard: ScorecardSummary;

  constructor(message: string, scorecard: ScorecardSummary) {
    super(message);
    // Not enumerable, or test runners would print all of it below the message.
    Object.defineProperty(this, "scorecard", { value: scorecard });
  }
}
