import type { ScorecardSummary } from "@scorecast/client";
import { formatInterval, formatValue } from "@scorecast/core";
import { type Span, toned } from "./blocks.ts";

export type Metric = Omit<ScorecardSummary["metrics"][number], "pairwise">;

export const metricTitles = [
  ">Result",
  ">95% interval",
  ">Passed",
  ">Measured",
  ">Skipped",
  ">Errored",
];

/** Each metric once, in the plan's order, with a judge's criteria right under it. */
export function inOrder(metrics: readonly Metric[]): Metric[] {
  const unique = [...new Map(metrics.map((each) => [each.metric, each])).values()];
  const isTop = ({ parent }: Metric) => !unique.some(({ metric }) => metric === parent);
  return unique
    .filter(isTop)
    .flatMap((top) => [top, ...unique.filter(({ parent }) => parent === top.metric)]);
}

export const metricName = ({ metric, parent }: Metric): Span =>
  parent ? `└ ${metric}` : toned("strong", metric);

function result({ kind, mode, passRate, mean, unit }: Metric): string {
  if (kind === "CATEGORICAL") return mode ?? "–";
  return kind === "PASS_FAIL" ? formatValue(passRate, "RATIO") : formatValue(mean, unit);
}

/** The cells under `metricTitles`. A figure is never shown without its counts. */
export function metricCells(name: string, metrics: readonly Metric[]): Span[] {
  const metric = metrics.find((each) => each.metric === name);
  if (!metric) return [];
  const { interval, unit, passed, passRate, measured, skipped, errored } = metric;
  // A script that names all its scores is only their heading.
  const heads = metrics.some((each) => each.parent === name && each.measured > 0);
  if (heads && measured + skipped + errored === 0) return [];
  const unmeasured = [
    toned(skipped > 0 ? "warning" : "faint", String(skipped)),
    toned(errored > 0 ? "bad" : "faint", String(errored)),
  ];
  if (heads && measured === 0) return ["", "", "", "", ...unmeasured];
  return [
    result(metric),
    formatInterval(interval, metric.kind === "PASS_FAIL" ? "RATIO" : unit),
    passRate === null ? "–" : String(passed),
    measured === 0 ? toned("bad", "0") : String(measured),
    ...unmeasured,
  ];
}

/** The cells under `metricTitles` for the cases' verdicts. */
export function verdictCells({ verdicts }: Pick<ScorecardSummary, "verdicts">): Span[] {
  const { pass, fail, passRate, interval } = verdicts;
  return [
    formatValue(passRate, "RATIO"),
    formatInterval(interval, "RATIO"),
    String(pass),
    String(pass + fail),
  ];
}
