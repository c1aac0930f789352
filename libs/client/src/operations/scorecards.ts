import { graphql } from "../graphql.ts";
import { ScorecardSummary } from "../scorecard-summary.ts";
import { ProblemFields } from "../unwrap.ts";

export const Pause = graphql(
  `mutation Pause($id: ID!) {
    result: scorecardPause(id: $id) { __typename ...ScorecardSummary ...ProblemFields }
  }`,
  [ScorecardSummary, ProblemFields],
);

export const Resume = graphql(
  `mutation Resume($id: ID!, $budgetUsd: Float, $noBudget: Boolean) {
    result: scorecardResume(id: $id, budgetUsd: $budgetUsd, noBudget: $noBudget) {
      __typename ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const Cancel = graphql(
  `mutation Cancel($id: ID!) {
    result: scorecardCancel(id: $id) { __typename ...ScorecardSummary ...ProblemFields }
  }`,
  [ScorecardSummary, ProblemFields],
);

export const Delete = graphql(
  `mutation Delete($id: ID!) {
    result: scorecardDelete(id: $id) { __typename ... on ScorecardDeleted { id } ...ProblemFields }
  }`,
  [ProblemFields],
);

export const Started = graphql(`
  fragment Started on ScorecardStarted @_unmask {
    scorecard { id plan { concurrency } }
    warnings
  }
`);

export const Retry = graphql(
  `mutation Retry($id: ID!, $budgetUsd: Float, $noBudget: Boolean, $key: String) {
    result: scorecardRetry(id: $id, budgetUsd: $budgetUsd, noBudget: $noBudget, idempotencyKey: $key) {
      __typename ...Started ...ProblemFields
    }
  }`,
  [Started, ProblemFields],
);

export const Rescore = graphql(
  `mutation Rescore($input: ScorecardRescoreInput!) {
    result: scorecardRescore(input: $input) { __typename ...Started ...ProblemFields }
  }`,
  [Started, ProblemFields],
);

export const EvalStart = graphql(
  `mutation EvalStart($bundle: JSON!, $runs: [ScorecardStartInput!]!) {
    evalStart(bundle: $bundle, runs: $runs) {
      __typename
      ... on EvalStarted { scorecards { id plan { concurrency } } warnings }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const Estimate = graphql(
  `mutation Estimate($bundle: JSON, $runs: [ScorecardStartInput!]!) {
    evalEstimate(bundle: $bundle, runs: $runs) {
      __typename
      ... on EvalEstimate {
        runs {
          name cases trials harnessRuns judgeCalls inputTokens outputTokens judgeCostUsd
          harnessInputTokens harnessOutputTokens harnessCostUsd userCalls userCostUsd costUsd
        }
        warnings
      }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const DeleteWarning = graphql(
  `query DeleteWarning($id: ID!) { scorecard(id: $id) { deleteWarning } }`,
);

export const Start = graphql(
  `mutation Start($input: ScorecardStartInput!) {
    scorecardStart(input: $input) {
      __typename
      ... on ScorecardStarted { scorecard { id } warnings }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);
