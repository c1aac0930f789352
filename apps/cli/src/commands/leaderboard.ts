import type { ResultOf } from "@scorecast/client";
import { LeaderboardQuery } from "@scorecast/client/operations/decisions";
import { formatInterval, formatValue } from "@scorecast/core";
import { UsageError } from "../exit-codes.ts";
import { type Block, lines, table, toned } from "../report/blocks.ts";
import { shorten } from "../report/printable.ts";
import { pinned } from "../report/words.ts";
import { ask } from "../session.ts";
import { type JsonFlag, print } from "../terminal/output.ts";

type Board = NonNullable<ResultOf<typeof LeaderboardQuery>["leaderboard"]>["boards"][number];

function boardReport(title: string, { judgeModel, rows, warnings }: Board): Block[] {
  const figures = [">Result", ">95% interval", ">Measured", ">Cost per case"];
  return [
    lines(
      [toned("strong", judgeModel ? `${title}, judged by ${judgeModel}` : title)],
      ...warnings.map((warning) => [toned("warning", warning)]),
    ),
    table(
      [">Rank", "Harness", "Model", ...figures, "Scorecard"],
      rows.map((row) => [
        String(row.rank),
        pinned({ name: shorten(row.harness, 40), version: row.harnessVersion }),
        row.model ? pinned({ name: row.model, version: row.modelVersion }) : "–",
        formatValue(row.value, row.unit),
        formatInterval(row.interval, row.unit),
        `${row.measured}/${row.total}`,
        formatValue(row.costUsd, "USD"),
        row.scorecard.id,
      ]),
    ),
  ];
}

export async function leaderboard(
  dataset: string,
  flags: JsonFlag & { metric?: string },
): Promise<void> {
  const { leaderboard } = await ask(LeaderboardQuery, { dataset, metric: flags.metric });
  if (!leaderboard)
    throw new UsageError(`There is no dataset "${dataset}". Give its id, id@1.2.0 or id@tag.`);
  const version = pinned(leaderboard.dataset);
  const title = `${flags.metric ?? "Pass rate"} on ${version}`;
  const report = leaderboard.boards.flatMap((board) => boardReport(title, board));
  const none = `No completed run covers all of ${version}.`;
  print(flags, leaderboard, report.length > 0 ? report : none);
}
