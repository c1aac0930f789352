import type { ResultOf } from "@scorecast/client";
import type { LeaderboardQuery } from "@scorecast/client/operations/decisions";

export type Board = NonNullable<ResultOf<typeof LeaderboardQuery>["leaderboard"]>["boards"][number];
export type Row = Board["rows"][number];

export const nameOf = ({ harness, model }: Row) => (model ? `${harness} · ${model}` : harness);
