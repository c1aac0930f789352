import { graphql, type ResultOf } from "@scorecast/client";

export const LeaderboardQuery = graphql(`
  query Leaderboard($dataset: String!, $metric: String) {
    leaderboard(dataset: $dataset, metric: $metric) {
      dataset { name version }
      metrics
      boards {
        judgeModel warnings
        rows {
          rank harness harnessVersion model modelVersion value unit lowerIsBetter
          interval { low high } measured total costUsd scorecard { id }
        }
      }
    }
  }
`);

export type Board = NonNullable<ResultOf<typeof LeaderboardQuery>["leaderboard"]>["boards"][number];
export type Row = Board["rows"][number];

export const nameOf = ({ harness, model }: Row) => (model ? `${harness} · ${model}` : harness);
