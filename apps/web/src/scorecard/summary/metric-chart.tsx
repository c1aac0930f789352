import { formatValue } from "@scorecast/core";
import { countOf, formatCount } from "../../lib/format.ts";
import { showCases } from "../cases/case-view.ts";
import type { Metric } from "../live-scorecard.ts";
import { fills, ProportionBar } from "./proportion-bar.tsx";

/** The chart that suits a metric's kind. A click on any bar filters the cases. */
export function MetricChart({ summary }: { summary: Metric }) {
  const { metric, kind, measured, passed } = summary;
  if (measured === 0) return null;
  if (summary.pairwise) return <Outcomes {...summary} {...summary.pairwise} />;
  if (kind === "CATEGORICAL") return <Distribution summary={summary} />;
  if (kind === "NUMERIC") return <Histogram summary={summary} />;
  return (
    <ProportionBar
      shares={[
        { label: "passed", count: passed ?? 0, fill: fills.pass, filter: { metric, pass: true } },
        {
          label: "failed",
          count: measured - (passed ?? 0),
          fill: fills.fail,
          filter: { metric, pass: false },
        },
      ]}
    />
  );
}

function Outcomes(props: Metric & NonNullable<Metric["pairwise"]>) {
  const { metric, measured, wins, ties, losses, orderChanged } = props;
  return (
    <div>
      <ProportionBar
        shares={[
          { label: "won", count: wins, fill: fills.pass, filter: { metric, label: "win" } },
          { label: "tied", count: ties, fill: fills.unmeasured, filter: { metric, label: "tie" } },
          { label: "lost", count: losses, fill: fills.fail, filter: { metric, label: "loss" } },
        ]}
      />
      <p className="text-muted text-xs">
        The order changed the answer in {formatCount(orderChanged)} of {formatCount(measured)}.
        {orderChanged > 0 && " Those are ties."} A tie counts as half a win.
      </p>
    </div>
  );
}

function Distribution({ summary: { metric, measured, distribution } }: { summary: Metric }) {
  return (
    <div className="-mx-1.5 max-h-60 overflow-y-auto">
      {distribution?.map(({ label, count }) => (
        <button
          key={label}
          type="button"
          onClick={() => showCases({ metric, label })}
          className="flex h-6 w-full items-center gap-2 rounded px-1.5 text-xs -outline-offset-2 hover:bg-subtle"
        >
          <span className="w-20 truncate text-left" title={label}>
            {label}
          </span>
          <span className="h-2 flex-1 rounded-xs bg-subtle">
            <span
              className="block h-full rounded-xs bg-bar"
              style={{ width: `${(100 * count) / measured}%` }}
            />
          </span>{" "}
          <span className="w-11 text-right text-muted tabular-nums">{formatCount(count)}</span>
        </button>
      ))}
    </div>
  );
}

function Histogram({ summary: { metric, unit, histogram } }: { summary: Metric }) {
  const [first, last] = [histogram?.[0], histogram?.at(-1)];
  if (!histogram || !first || !last) return null;
  const tallest = Math.max(...histogram.map(({ count }) => count));
  // Counts in bins one wide: each bar stands for a single number.
  const single = unit === "COUNT" && first.high - first.low === 1;
  return (
    <div>
      <div className="flex h-11 gap-0.5 border-line-strong border-b">
        {histogram.map((bin) => {
          const upTo = single ? "" : ` to ${formatValue(bin.high, unit)}`;
          const label = `${formatValue(bin.low, unit)}${upTo}: ${countOf(bin.count, "score")}`;
          return (
            <button
              key={bin.low}
              type="button"
              aria-label={label}
              title={label}
              disabled={bin.count === 0}
              // The last bin holds its upper edge too.
              onClick={() =>
                showCases({ metric, atLeast: bin.low, below: bin === last ? null : bin.high })
              }
              className="flex flex-1 items-end enabled:hover:bg-subtle"
            >
              {bin.count > 0 && (
                <span
                  className="min-h-0.5 w-full rounded-t-xs bg-bar"
                  style={{ height: `${(100 * bin.count) / tallest}%` }}
                />
              )}
            </button>
          );
        })}
      </div>
      <div className="mt-1 flex justify-between text-muted text-xs tabular-nums">
        <span>{formatValue(first.low, unit)}</span>
        <span>{formatValue(single ? last.low : last.high, unit)}</span>
      </div>
    </div>
  );
}
