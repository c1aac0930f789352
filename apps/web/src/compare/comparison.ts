import { graphql, type ResultOf } from "@scorecast/client";
import { Difference as DifferenceFields } from "@scorecast/client/operations/decisions";

const TrialFields = graphql(`
  fragment ComparedTrial on CaseResult @_unmask {
    id scorecardId caseId trial task expected output verdict
    scores { metric status value pass label code reason }
  }
`);

// One query for the figures and the pairs, as the server pairs all cases for either.
export const ComparisonQuery = graphql(
  `query Comparison(
    $baseline: ID!, $candidate: ID!, $change: CaseChange, $metric: String, $after: String
  ) {
    scorecard(id: $candidate) { metrics { metric kind unit } }
    scorecardComparison(baselineId: $baseline, candidateId: $candidate) {
      cases paired unpaired warnings
      verdicts { ...Difference }
      metrics { ...Difference }
      pairs(change: $change, metric: $metric, first: 10, after: $after) {
        nodes { change baseline { ...ComparedTrial } candidate { ...ComparedTrial } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }`,
  [DifferenceFields, TrialFields],
);

export type Comparison = NonNullable<ResultOf<typeof ComparisonQuery>["scorecardComparison"]>;
export type Difference = ResultOf<typeof DifferenceFields>;
export type Pair = Comparison["pairs"]["nodes"][number];
export type Trial = ResultOf<typeof TrialFields>;

export const changes = { regressed: "REGRESSED", improved: "IMPROVED", all: null } as const;
export type Shown = keyof typeof changes;
