import { graphql } from "../graphql.ts";

export const Difference = graphql(`
  fragment Difference on MetricDifference @_unmask {
    metric unit paired baseline candidate delta interval { low high }
    improved regressed pValue conclusion casesNeeded summary
  }
`);

export const LeaderboardQuery = graphql(`
  query Leaderboard($dataset: String!, $metric: String) {
    leaderboard(dataset: $dataset, metric: $metric) {
      dataset { name version }
      metrics
      boards {
        judgeModel warnings
        rows {
          rank harness harnessVersion model modelVersion value unit interval { low high }
          measured total costUsd scorecard { id }
        }
      }
    }
  }
`);
