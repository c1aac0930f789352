import { graphql, ProblemFields } from "@scorecast/client";

export const Pause = graphql(
  `mutation Pause($id: ID!) { result: scorecardPause(id: $id) { __typename ...ProblemFields } }`,
  [ProblemFields],
);

export const Resume = graphql(
  `mutation Resume($id: ID!, $budgetUsd: Float) {
    result: scorecardResume(id: $id, budgetUsd: $budgetUsd) { __typename ...ProblemFields }
  }`,
  [ProblemFields],
);

export const Cancel = graphql(
  `mutation Cancel($id: ID!) { result: scorecardCancel(id: $id) { __typename ...ProblemFields } }`,
  [ProblemFields],
);

export const Delete = graphql(
  `mutation Delete($id: ID!) { result: scorecardDelete(id: $id) { __typename ...ProblemFields } }`,
  [ProblemFields],
);

export const Retry = graphql(
  `mutation Retry($id: ID!, $budgetUsd: Float) {
    result: scorecardRetry(id: $id, budgetUsd: $budgetUsd) {
      __typename
      ... on ScorecardStarted { scorecard { id } }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const Rescore = graphql(
  `mutation Rescore($input: ScorecardRescoreInput!) {
    result: scorecardRescore(input: $input) {
      __typename
      ... on ScorecardStarted { scorecard { id } }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);
