import { graphql, ProblemFields, ScorecardSummary } from "@scorecast/client";

export const Cancel = graphql(
  `mutation Cancel($id: ID!) {
    scorecardCancel(id: $id) { __typename ...ScorecardSummary ...ProblemFields }
  }`,
  [ScorecardSummary, ProblemFields],
);
