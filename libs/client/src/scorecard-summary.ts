import { graphql, type ResultOf } from "./graphql.ts";

/** A scorecard's figures, without its cases. */
export const ScorecardSummary = graphql(`
  fragment ScorecardSummary on Scorecard @_unmask {
    id
    name
    status
    statusReason
    stoppedEarly { reason cases casesSaved savedUsd }
    origin
    open
    createdAt
    startedAt
    finishedAt
    metadata
    progress { total settled }
    verdicts { pass fail undecided passRate interval { low high } }
    metrics {
      metric kind unit parent measured skipped errored notApplicable passed
      mean passRate interval { low high } distribution { label count } mode
      pairwise { wins ties losses orderChanged }
    }
    trials { k passAtK passAllK }
    usage { judgeCalls cacheHits inputTokens outputTokens judgeCostUsd harnessCostUsd reusedOutputs userCalls userCostUsd }
    gate { passed baselineId checks { name passed message } }
    causes { status code reason metrics count }
    measuredNothing
    warnings
    plan {
      dataset { name version }
      harness { name version }
      model { name version }
      against { scorecardId name }
      trials
      concurrency
      runtime
      seed
    }
  }
`);
export type ScorecardSummary = ResultOf<typeof ScorecardSummary>;
