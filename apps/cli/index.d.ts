// The types of `import … from "scorecast"`, whose code is in src/index.ts.
import type { Evaluation, ScorecardSummary } from "scorecast/client";

export type {
  Evaluation,
  EvaluationCase,
  ScorecardSummary,
  ScorerArguments,
  ScorerResult,
  TaskObservation,
} from "scorecast/client";

/** Runs a task on each case in this process, scores its outputs, and answers with the scorecard. */
export function evaluate(evaluation: Evaluation): Promise<ScorecardSummary>;

/** A run that started, and did not pass or did not finish. */
export class EvaluationFailed extends Error {
  readonly scorecard: ScorecardSummary;
}
