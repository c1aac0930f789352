import { graphql, type ResultOf } from "@scorecast/client";

export const MetricFields = graphql(`
  fragment MetricFields on MetricSummary @_unmask {
    metric kind unit parent measured skipped errored notApplicable passed mean passRate mode
    interval { low high }
    distribution { label count }
    pairwise { wins ties losses orderChanged }
    histogram { low high count }
  }
`);
export type Metric = ResultOf<typeof MetricFields>;

/** All that changes while a scorecard runs. */
const LiveFields = graphql(
  `fragment LiveFields on Scorecard @_unmask {
    cursor status statusReason open startedAt finishedAt budgetUsd measuredNothing warnings
    progress { total settled }
    verdicts { pass fail undecided passRate interval { low high } }
    metrics { ...MetricFields }
    trials { k passAtK passAllK }
    usage { judgeCalls cacheHits inputTokens outputTokens judgeCostUsd harnessCostUsd reusedOutputs userCalls userCostUsd }
    causes { status code reason metrics count }
    gate { passed baselineId checks { name passed message } }
    gateProgress { counted checks { name passed message share { value bound range { low high } } } }
    stoppedEarly { reason }
  }`,
  [MetricFields],
);

export const ScorecardQuery = graphql(
  `query ScorecardPage($id: ID!) {
    scorecard(id: $id) {
      id name origin createdAt createdBy metadata
      parent { id name }
      plan {
        dataset { name version }
        harness { name version }
        model { name version }
        judgeModel { name version }
        user { kind name version instructions maxTurns }
        judges {
          name ref
          judge { name version }
          rubric { name version }
          model { name version }
          harness { name version }
          members {
            name ref
            judge { name version }
            rubric { name version }
            model { name version }
            harness { name version }
          }
        }
        against { scorecardId name }
        graders addGraders required trials concurrency cache runtime seed
      }
      ...LiveFields
    }
  }`,
  [LiveFields],
);
export type Scorecard = NonNullable<ResultOf<typeof ScorecardQuery>["scorecard"]>;

// It asks for no results: the table reads the few rows in view when the cursor moves.
export const ScorecardUpdates = graphql(
  `subscription ScorecardPageUpdates($id: ID!, $after: String) {
    scorecardUpdates(id: $id, after: $after) { cursor final scorecard { ...LiveFields } }
  }`,
  [LiveFields],
);
