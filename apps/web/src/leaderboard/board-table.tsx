import type { ResultOf } from "@scorecast/client";
import type { LeaderboardQuery } from "@scorecast/client/operations/decisions";
import { formatInterval, formatValue } from "@scorecast/core";
import Link from "next/link";
import { formatCount } from "../lib/format.ts";
import { href } from "../lib/use-url-state.ts";
import { IntervalBar, ScorecardLink, Table, Td, Th, Tr } from "../ui/index.ts";

export type Board = NonNullable<ResultOf<typeof LeaderboardQuery>["leaderboard"]>["boards"][number];
export type Row = Board["rows"][number];

export const nameOf = ({ harness, model }: Row) => (model ? `${harness} · ${model}` : harness);

export function BoardTable(props: { label: string; rows: Row[]; rankedBy: string }) {
  const { rows } = props;
  const [leader] = rows;
  const reach = rows.flatMap(({ value, interval }) => [value, interval?.low, interval?.high]);
  const ends = [0, leader?.unit === "RATIO" ? 1 : 0, ...reach.map((value) => value ?? 0)];
  const hasModels = rows.some(({ model }) => model !== null);
  return (
    <Table label={props.label}>
      <thead>
        <tr>
          <Th numeric className="w-12">
            Rank
          </Th>
          <Th>{hasModels ? "Harness and model" : "Harness"}</Th>
          <Th numeric>{props.rankedBy}</Th>
          <Th colSpan={2}>95% interval</Th>
          <Th numeric>Measured</Th>
          <Th numeric>Cost per case</Th>
          <Th>
            <span className="sr-only">Comparison</span>
          </Th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <Tr key={row.scorecard.id}>
            <Td numeric className="text-muted">
              {row.value === null ? "–" : row.rank}
            </Td>
            <Td>
              <div className="flex flex-wrap items-baseline gap-x-2">
                <ScorecardLink
                  className="link max-w-40 truncate font-medium @3xl:max-w-72"
                  id={row.scorecard.id}
                >
                  {nameOf(row)}
                </ScorecardLink>
                <span className="whitespace-nowrap text-muted text-xs">
                  {[row.harnessVersion ?? "recorded", row.modelVersion].filter(Boolean).join(" · ")}
                </span>
              </div>
            </Td>
            <Td numeric className="font-medium">
              {formatValue(row.value, row.unit)}
            </Td>
            <Td className="@max-2xl:p-0 @2xl:w-1/4 @2xl:min-w-28">
              <IntervalBar
                className="@max-2xl:hidden"
                value={row.value}
                interval={row.interval}
                min={Math.min(...ends)}
                max={Math.max(...ends)}
              />
            </Td>
            <Td className="whitespace-nowrap text-muted text-xs tabular-nums">
              {formatInterval(row.interval, row.unit)}
            </Td>
            <Td numeric className={row.measured < row.total ? "text-warn" : "text-muted"}>
              {formatCount(row.measured)} of {formatCount(row.total)}
            </Td>
            <Td numeric>{formatValue(row.costUsd, "USD")}</Td>
            <Td numeric>
              {row !== leader && (
                <Link
                  className="link text-xs"
                  href={href("/compare", {
                    baseline: leader?.scorecard.id,
                    candidate: row.scorecard.id,
                  })}
                  prefetch={false}
                >
                  Compare with first
                </Link>
              )}
            </Td>
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}
