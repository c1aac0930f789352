import { formatInterval, formatValue, unscoredInWords } from "@scorecast/core";
import clsx from "clsx";
import { formatCount } from "../lib/format.ts";
import { Card } from "../ui/index.ts";
import type { Figures, Monitor } from "./use-monitor.ts";

/** The four figures of a range, each with the counts behind it. */
export function Headlines(props: { monitor: Monitor; figures: Figures; large?: boolean }) {
  const { monitor, figures, large } = props;
  const { seen, sampled, scored, waiting, verdicts, costUsd } = figures;
  const { pass, fail, undecided, interval } = verdicts;
  const { budgetUsdPerDay, spentTodayUsd } = monitor;
  const tiles: Record<string, [figure: string, ...notes: (string | false | null)[]]> = {
    "Pass rate": [
      formatValue(verdicts.passRate, "RATIO"),
      interval && `95% interval ${formatInterval(interval, "RATIO")}`,
      `${formatCount(pass)} passed, ${formatCount(fail)} failed${undecided > 0 ? `, ${formatCount(undecided)} undecided` : ""}`,
    ],
    Coverage: [
      formatValue(figures.coverage, "RATIO"),
      `${formatCount(scored)} scored, ${formatCount(waiting)} waiting`,
      ...unscoredInWords(figures.unscored),
    ],
    "Traces seen": [
      formatCount(seen),
      `${formatCount(sampled)} sampled`,
      monitor.sample < 1 && `It samples ${formatValue(monitor.sample, "RATIO")}`,
    ],
    Spend: [
      costUsd === null ? "Unknown" : formatValue(costUsd, "USD"),
      costUsd === null && "A judge has no price",
      budgetUsdPerDay === null
        ? "No daily budget"
        : `Today ${formatValue(spentTodayUsd, "USD")} of ${formatValue(budgetUsdPerDay, "USD")}`,
    ],
  };
  return (
    <div className="grid @3xl:grid-cols-4 grid-cols-2 gap-3">
      {Object.entries(tiles).map(([title, [figure, ...notes]]) => (
        <Card key={title} role="group" aria-label={title} className={clsx(!large && "py-3")}>
          <h2 className="font-medium text-muted">{title}</h2>
          <p
            className={clsx(
              "font-semibold tabular-nums",
              large ? "text-[3em] leading-tight" : "text-xl",
            )}
          >
            {figure}
          </p>
          <p className="whitespace-pre-line text-muted text-xs tabular-nums">
            {notes.filter(Boolean).join("\n")}
          </p>
        </Card>
      ))}
    </div>
  );
}
