import { formatInterval, formatValue } from "@scorecast/core";
import clsx from "clsx";
import { formatTime } from "../lib/format.ts";
import { Card, PlotLine, ScorecardLink } from "../ui/index.ts";
import type { Runs } from "./trend-runs.ts";

export function Sparkline({ runs }: { runs: Runs }) {
  const rates = runs.map(({ rate }) => rate);
  const [least, most] = [Math.min(...rates), Math.max(...rates)];
  // At least 20 points of height, so that noise does not look like a cliff.
  const span = Math.max(0.2, most - least);
  const points = rates.map((rate, place) => [
    3 + (66 * place) / (rates.length - 1),
    10 - (14 * (rate - (least + most) / 2)) / span,
  ]);
  const [x, y] = points.at(-1) ?? [];
  return (
    <svg viewBox="0 0 72 20" aria-hidden="true" className="h-5 w-18 text-accent">
      <polyline
        points={points.join(" ")}
        fill="none"
        stroke="var(--color-bar)"
        strokeWidth="1.5"
        strokeLinejoin="round"
      />
      <circle cx={x} cy={y} r="2.25" fill="currentColor" />
    </svg>
  );
}

const mark = (rescore: boolean, other: boolean) =>
  clsx(
    "size-2",
    rescore ? "rotate-45" : "rounded-full",
    other ? "border-[1.5px] border-muted bg-surface" : "bg-accent",
  );

const ticks = [0, 0.25, 0.5, 0.75, 1];
const day = (run: Runs[number] | undefined) => run && formatTime(run.createdAt);

/** Each run's pass rate with its interval. A point leads to its scorecard. */
export function TrendChart({ runs }: { runs: Runs }) {
  // A re-score grades older outputs, so it is no step of the line.
  const isRescore = ({ origin }: Runs[number]) => origin === "RESCORE";
  const steps = runs
    .map((run, place) => ({ ...run, point: [(place + 0.5) / runs.length, 1 - run.rate] }))
    .filter((run) => !isRescore(run));
  const present = (steps.at(-1) ?? runs.at(-1))?.series;
  const isOther = ({ series }: Runs[number]) => series !== present;
  return (
    <Card role="group" aria-label="Trend">
      <h2 className="font-semibold">
        Pass rate over {runs.length} runs{" "}
        <span className="font-normal text-muted">with 95% intervals</span>
      </h2>
      <div className="relative mt-5 ml-10 flex h-40">
        {ticks.map((tick) => (
          <div
            key={tick}
            className="absolute inset-x-0 border-t"
            style={{ bottom: `${100 * tick}%` }}
          >
            <span className="absolute -top-2 right-full pr-2 text-muted text-xs tabular-nums">
              {100 * tick}%
            </span>
          </div>
        ))}
        {[...new Set(steps.map(({ series }) => series))].map((series) => (
          <PlotLine
            key={series}
            dashed={series !== present}
            points={steps.flatMap((run) => (run.series === series ? [run.point] : []))}
          />
        ))}
        {runs.map((run) => {
          const { interval } = run.verdicts;
          const label = [
            `${day(run)}: ${formatValue(run.rate, "RATIO")}`,
            interval && formatInterval(interval, "RATIO"),
            `on ${run.plan.dataset.name}@${run.plan.dataset.version}`,
            run.stoppedEarly && "stopped early",
            isRescore(run) && "a re-score",
            isOther(run) && "measured in another way",
          ]
            .filter(Boolean)
            .join(", ");
          return (
            <ScorecardLink
              key={run.id}
              id={run.id}
              aria-label={label}
              title={label}
              className="relative flex min-w-0 flex-1 justify-center hover:bg-accent/5"
            >
              {interval && (
                <span
                  className="absolute w-1.5 rounded-full bg-accent/25"
                  style={{ bottom: `${100 * interval.low}%`, top: `${100 * (1 - interval.high)}%` }}
                />
              )}
              <span
                className={clsx("absolute translate-y-1/2", mark(isRescore(run), isOther(run)))}
                style={{ bottom: `${100 * run.rate}%` }}
              />
            </ScorecardLink>
          );
        })}
      </div>
      <p className="mt-2 ml-10 flex justify-between gap-4 text-muted text-xs">
        <span>{day(runs[0])}</span>
        <span className="text-right">{day(runs.at(-1))}</span>
      </p>
      <p className="mt-2 ml-10 flex flex-wrap gap-x-4 text-muted text-xs empty:hidden">
        {runs.some(isRescore) && (
          <span>
            <span className={clsx("mr-1.5 inline-block", mark(true, false))} />A re-score of earlier
            outputs
          </span>
        )}
        {runs.some(isOther) && (
          <span>
            <span className={clsx("mr-1.5 inline-block", mark(false, true))} />
            Other graders, judges or dataset than the latest run, so not comparable with it
          </span>
        )}
      </p>
    </Card>
  );
}
