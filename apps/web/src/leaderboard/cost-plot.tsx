import { formatValue } from "@scorecast/core";
import clsx from "clsx";
import { countOf } from "../lib/format.ts";
import { Card, PlotLine, ScorecardLink } from "../ui/index.ts";
import { costAxis, linearAxis } from "./axis.ts";
import { nameOf, type Row } from "./board-table.tsx";

const percent = (place: number) => `${100 * place}%`;
const tickLabel = "absolute whitespace-nowrap text-muted text-xs tabular-nums";

/** Quality against cost. A point shows its rank, and leads to its scorecard. */
export function CostPlot({ rows, rankedBy }: { rows: Row[]; rankedBy: string }) {
  const known = rows.flatMap((row) =>
    row.value === null || row.costUsd === null
      ? []
      : { ...row, value: row.value, cost: row.costUsd },
  );
  const unit = known[0]?.unit;
  if (!unit) {
    return (
      <p className="text-muted text-xs">
        To plot quality against cost, give the models a price, or have the harness report its cost.
      </p>
    );
  }
  const across = costAxis(known.map(({ cost }) => cost));
  const up = linearAxis(
    known.flatMap(({ value, interval }) => [
      value,
      ...(interval ? [interval.low, interval.high] : []),
    ]),
  );
  const points = known.map((row) => ({
    ...row,
    x: across.place(row.cost),
    y: up.place(row.value),
    outdone: known.some(
      ({ rank, cost }) =>
        rank <= row.rank && cost <= row.cost && (rank < row.rank || cost < row.cost),
    ),
  }));
  const frontier = points.filter(({ outdone }) => !outdone);
  // Names keep off the rising line, and are left to the tooltip where they would cover a point.
  const nameSide = (point: (typeof points)[number]) =>
    (point.outdone ? [1, -1] : [-1, 1]).find((side) => {
      const middle = point.x + 0.1 * side;
      const isClear = ({ x, y }: typeof point) =>
        Math.abs(y - point.y) > 0.07 || Math.abs(x - middle) > 0.11;
      return (
        middle > 0.1 && middle < 0.9 && points.every((each) => each === point || isClear(each))
      );
    });

  return (
    <Card role="group" aria-label={`${rankedBy} against cost`}>
      <h3 className="wrap-anywhere font-semibold">
        {rankedBy} against cost <span className="font-normal text-muted">with 95% intervals</span>
      </h3>
      <div className="relative mt-6 mr-5 mb-11 ml-12 h-56 @3xl:h-72">
        {up.ticks.map((tick) => (
          <div
            key={tick}
            className="absolute inset-x-0 border-t"
            style={{ bottom: percent(up.place(tick)) }}
          >
            <span className={`${tickLabel} -top-2 right-full pr-3`}>{formatValue(tick, unit)}</span>
          </div>
        ))}
        {across.ticks.map((tick) => (
          <div
            key={tick}
            className="absolute inset-y-0 border-l"
            style={{ left: percent(across.place(tick)) }}
          >
            <span className={`${tickLabel} top-full -translate-x-1/2 pt-3`}>
              {formatValue(tick, "USD")}
            </span>
          </div>
        ))}
        <PlotLine dashed points={frontier.map(({ x, y }) => [x, 1 - y])}>
          {points.map(
            ({ scorecard, x, interval }) =>
              interval && (
                <line
                  key={scorecard.id}
                  x1={x}
                  x2={x}
                  y1={1 - up.place(interval.low)}
                  y2={1 - up.place(interval.high)}
                  stroke="var(--color-bar)"
                  strokeOpacity="0.4"
                  strokeWidth="4"
                  strokeLinecap="round"
                  vectorEffect="non-scaling-stroke"
                />
              ),
          )}
        </PlotLine>
        {points.map((point) => {
          const { scorecard, rank, value, cost, x, y } = point;
          const label = `${nameOf(point)}: ${formatValue(value, unit)} at ${formatValue(cost, "USD")} per case`;
          const side = nameSide(point);
          return (
            <ScorecardLink
              key={scorecard.id}
              id={scorecard.id}
              title={label}
              style={{ left: percent(x), bottom: percent(y) }}
              className={clsx(
                "absolute grid size-5 -translate-x-1/2 translate-y-1/2 place-items-center rounded-full border border-accent font-medium text-xs hover:z-10 focus-visible:z-10",
                point.outdone ? "bg-surface text-accent" : "bg-accent text-on-accent",
              )}
            >
              {rank}
              <span className="sr-only">. {label}</span>
              {side && (
                <span
                  aria-hidden
                  className={clsx(
                    "absolute hidden max-w-44 truncate px-1 font-normal text-ink @3xl:block",
                    side < 0 ? "right-5 bottom-2.5" : "top-2.5 left-5",
                  )}
                >
                  {nameOf(point)}
                </span>
              )}
            </ScorecardLink>
          );
        })}
      </div>
      <p className="text-muted text-xs">
        The harness's cost per case{across.logarithmic && ", on a logarithmic scale"}. A filled
        point has no rival that is as good for less.
        {known.length < rows.length &&
          ` Left out, with no cost or no value: ${countOf(rows.length - known.length, "row")}.`}
      </p>
    </Card>
  );
}
