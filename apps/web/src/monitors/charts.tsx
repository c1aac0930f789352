import { formatInterval, formatValue } from "@scorecast/core";
import type { ReactNode } from "react";
import { countOf, formatCount } from "../lib/format.ts";
import { coverage, headline } from "../scorecard/summary/metric-figures.ts";
import { Card } from "../ui/index.ts";
import { type Datum, TimeChart } from "./time-chart.tsx";
import type { Figures, Monitor, Rated, Window } from "./use-monitor.ts";

const accent = "var(--color-accent)";

export const inBrackets = (
  interval: Datum["interval"],
  unit: Figures["metrics"][number]["unit"],
) => (interval ? ` (${formatInterval(interval, unit)})` : "");

export function passRates(points: { start: string; figures: Rated }[]): Datum[] {
  return points.map(({ start, figures: { verdicts } }) => {
    const { pass, fail, passRate, interval } = verdicts;
    const counts = `${formatCount(pass)} of ${formatCount(pass + fail)} passed`;
    const rate = `${formatValue(passRate, "RATIO")}${inBrackets(interval, "RATIO")}, ${counts}`;
    return { start, value: passRate, interval, text: passRate === null ? "None decided" : rate };
  });
}

export function PassRateChart(props: { monitor: Monitor; window: Window; className: string }) {
  const { monitor, window } = props;
  return (
    <TimeChart
      label="The pass rate over time"
      frame={window}
      unit="RATIO"
      series={[{ colour: accent, data: passRates(window.points) }]}
      limit={monitor.minPassRate}
      events={window.events}
      className={props.className}
    />
  );
}

export function ChartCard(props: {
  title: string;
  figure?: ReactNode;
  note?: ReactNode;
  children: ReactNode;
}) {
  return (
    <Card role="group" aria-label={props.title} className="space-y-1 py-3">
      <div className="flex items-baseline justify-between gap-3">
        <h2 className="wrap-anywhere font-semibold">{props.title}</h2>
        <div className="min-w-0 max-w-3/5 shrink-0 truncate font-semibold text-base tabular-nums">
          {props.figure}
        </div>
      </div>
      {props.note && <p className="text-muted text-xs tabular-nums">{props.note}</p>}
      {props.children}
    </Card>
  );
}

const figureNames = { PASS_FAIL: "Pass rate", NUMERIC: "Mean", CATEGORICAL: "Pass rate" };

export function MetricChart({
  window,
  metric,
}: {
  window: Window;
  metric: Figures["metrics"][number];
}) {
  const unit = metric.kind === "NUMERIC" ? metric.unit : "RATIO";
  const data = window.points.flatMap(({ start, figures }) => {
    const own = figures.metrics.find((each) => each.metric === metric.metric);
    if (!own) return [];
    const value = metric.kind === "NUMERIC" ? own.mean : own.passRate;
    const text = `${formatValue(value, unit)}${inBrackets(own.interval, unit)}, ${formatCount(own.measured)} measured`;
    return { start, value, interval: own.interval, text };
  });
  const name = figureNames[metric.kind];
  return (
    <ChartCard
      title={metric.metric}
      figure={headline(metric)}
      note={`${name}${inBrackets(metric.interval, unit)}; ${coverage(metric)}`}
    >
      <TimeChart
        label={`${name} of ${metric.metric} over time`}
        frame={window}
        unit={unit}
        series={[{ colour: accent, data }]}
        events={window.events.filter(({ kind }) => kind === "CHANGED")}
        className="h-32"
      />
    </ChartCard>
  );
}

export function TrafficCharts({ window }: { window: Window }) {
  type Point = Window["points"][number]["figures"];
  const dataOf = (
    value: (point: Point) => number | null,
    words: (value: number | null) => string,
  ) =>
    window.points.map(({ start, figures }) => ({
      start,
      value: value(figures),
      text: words(value(figures)),
    }));
  const traces = (count: number | null) => countOf(count ?? 0, "trace");
  const usd = (cost: number | null) => (cost === null ? "Unknown" : formatValue(cost, "USD"));
  const common = { frame: window, className: "h-32" };
  return (
    <>
      <ChartCard title="Volume" note="Traces seen, and in colour those that were scored">
        <TimeChart
          {...common}
          label="Traces seen and scored over time"
          unit="COUNT"
          series={[
            {
              name: "Seen",
              colour: "var(--color-line-strong)",
              bars: true,
              data: dataOf(({ seen }) => seen, traces),
            },
            {
              name: "Scored",
              colour: "var(--color-bar)",
              bars: true,
              data: dataOf(({ scored }) => scored, traces),
            },
          ]}
        />
      </ChartCard>
      <ChartCard
        title="Coverage over time"
        note="The share of sampled traces that was fully measured"
      >
        <TimeChart
          {...common}
          label="Coverage over time"
          unit="RATIO"
          series={[
            {
              colour: accent,
              data: dataOf(
                (point) => point.coverage,
                (share) => formatValue(share, "RATIO"),
              ),
            },
          ]}
        />
      </ChartCard>
      <ChartCard title="Spend over time" note="What scoring cost">
        <TimeChart
          {...common}
          label="The cost of scoring over time"
          unit="USD"
          series={[
            { colour: "var(--color-bar)", bars: true, data: dataOf(({ costUsd }) => costUsd, usd) },
          ]}
        />
      </ChartCard>
    </>
  );
}
