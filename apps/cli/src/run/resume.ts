import { graphql, ProblemFields } from "@scorecast/client";

export const Resume = graphql(
  `mutation Resume($id: ID!, $budgetUsd: Float) {
    scorecardResume(id: $id, budgetUsd: $budgetUsd) { __typename ...ProblemFields }
  }`,
  [ProblemFields],
);
