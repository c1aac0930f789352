import { formatInterval, formatValue } from "@scorecast/core";
import type { ReactNode } from "react";
import { Card, Disclosure, IntervalBar } from "../../ui/index.ts";
import type { Metric } from "../live-scorecard.ts";
import { MetricChart } from "./metric-chart.tsx";
import { coverage, headline, isHeading } from "./metric-figures.ts";

const figureNames = { PASS_FAIL: "pass rate", NUMERIC: "mean", CATEGORICAL: "most often" };

export function MetricCard(props: { summary: Metric; criteria: Metric[]; children?: ReactNode }) {
  const { summary, criteria } = props;
  const heading = isHeading(summary, criteria);
  return (
    <Card role="group" aria-label={summary.metric} className="space-y-2 py-3">
      <div>
        <div className="flex items-baseline justify-between gap-3">
          <h2 className="wrap-anywhere font-semibold">{summary.metric}</h2>
          <p hidden={heading} className="flex max-w-3/5 shrink-0 items-baseline gap-1.5">
            <span className="shrink-0 text-muted text-xs">
              {summary.pairwise ? "win rate" : figureNames[summary.kind]}
            </span>
            <span className="truncate font-semibold text-base tabular-nums">
              {headline(summary)}
            </span>
          </p>
        </div>
        {!heading && <Footing summary={summary} />}
      </div>
      <MetricChart summary={summary} />
      {props.children}
      {criteria.length > 0 && (
        <div className="space-y-0.5 border-t pt-2">
          {criteria.map((criterion) => (
            <Disclosure
              key={criterion.metric}
              summary={<CriterionLine criterion={criterion} parent={summary} />}
            >
              <div className="space-y-2 pb-2 pl-4.5">
                <Footing summary={criterion} />
                <MetricChart summary={criterion} />
              </div>
            </Disclosure>
          ))}
        </div>
      )}
    </Card>
  );
}

function Footing({ summary }: { summary: Metric }) {
  const { kind, interval, unit, passRate } = summary;
  return (
    <p className="flex flex-wrap justify-between gap-x-3 text-muted text-xs tabular-nums">
      <span>
        {coverage(summary)}
        {kind !== "PASS_FAIL" && passRate !== null && `, ${formatValue(passRate, "RATIO")} pass`}
      </span>
      {interval && (
        <span title="95% interval">
          {formatInterval(interval, kind === "PASS_FAIL" ? "RATIO" : unit)}
        </span>
      )}
    </p>
  );
}

function CriterionLine({ criterion, parent }: { criterion: Metric; parent: Metric }) {
  const { metric, kind, unit, mean, interval } = criterion;
  const scaled = kind !== "CATEGORICAL" && unit === "RATIO";
  return (
    <>
      <span className="flex-1 truncate text-ink">{metric.slice(parent.metric.length + 1)}</span>
      {scaled && <IntervalBar value={mean} interval={interval} className="mx-1 w-24" />}
      <span className="min-w-11 max-w-32 truncate text-right font-medium text-ink tabular-nums">
        {headline(criterion)}
      </span>
    </>
  );
}
