import { formatValue, type MetricUnit } from "@scorecast/core";
import clsx from "clsx";
import { type PointerEvent, useState } from "react";
import type { Window } from "./use-monitor.ts";

export interface Datum {
  start: string;
  value: number | null;
  interval?: { low: number; high: number } | null | undefined;
  /** What the readout says of this step. */
  text: string;
}

export interface Series {
  name?: string;
  colour: string;
  bars?: boolean;
  data: Datum[];
}

type Frame = Pick<Window, "from" | "to" | "stepSec">;

/** Days are counted from midnight UTC, so they are named in UTC too. */
export function stepName(at: string | number, { stepSec }: Frame): string {
  const date = new Date(at);
  if (stepSec >= 86_400)
    return date.toLocaleDateString("en", { month: "short", day: "numeric", timeZone: "UTC" });
  const parts = { hour: "numeric", minute: "2-digit" } as const;
  if (stepSec < 60) return date.toLocaleTimeString("en", { ...parts, second: "2-digit" });
  return date.toLocaleString("en", stepSec < 1800 ? parts : { ...parts, weekday: "short" });
}

/** A round number at or above `value`. */
function roundUp(value: number): number {
  if (value <= 0) return 0;
  const power = 10 ** Math.floor(Math.log10(value));
  return ([1, 2, 4, 6, 8].find((each) => each * power >= value) ?? 10) * power;
}

function scaleOf(series: Series[], unit: MetricUnit): [number, number] {
  const values = series.flatMap(({ data }) => data.flatMap(({ value }) => value ?? []));
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  if (unit === "RATIO" && least === 0 && most <= 1) return [0, 1];
  return [-roundUp(-least), roundUp(most) || (least < 0 ? 0 : unit === "COUNT" ? 2 : 1)];
}

/** Values by step, each with its interval. A step with no value is a gap, never a 0. */
export function TimeChart(props: {
  label: string;
  frame: Frame;
  series: Series[];
  unit: MetricUnit;
  /** A dashed line, such as the least pass rate. */
  limit?: number | null | undefined;
  events?: Window["events"];
  className?: string;
}) {
  const { frame, series, unit, limit, events = [] } = props;
  const [pointed, setPointed] = useState<number>();
  const [from, to] = [Date.parse(frame.from), Date.parse(frame.to)];
  const width = (100_000 * frame.stepSec) / (to - from);
  const [low, high] = scaleOf(series, unit);
  const clamped = (share: number) => 100 * Math.min(1, Math.max(0, share));
  const x = (at: string) => clamped((Date.parse(at) - from) / (to - from));
  const y = (value: number) => clamped((high - value) / (high - low));
  const stepOf = (at: string) => Math.floor(x(at) / width + 1e-6);

  const point = ({ clientX, currentTarget }: PointerEvent) => {
    const box = currentTarget.getBoundingClientRect();
    setPointed(Math.floor(clamped((clientX - box.left) / box.width - 1e-6) / width));
  };
  const readings = [
    ...series.flatMap(({ name, data }) =>
      data
        .filter(({ start }) => stepOf(start) === pointed)
        .map(({ text }) => (name ? `${name}: ${text}` : text)),
    ),
    ...events.filter(({ at }) => stepOf(at) === pointed).map(({ message }) => message),
  ];
  return (
    <div className={clsx("flex flex-col pt-2 pl-[3.6em] text-muted text-xs", props.className)}>
      <div
        role="img"
        aria-label={props.label}
        className="relative min-h-0 flex-1"
        onPointerMove={point}
        onPointerLeave={() => setPointed(undefined)}
      >
        {[low, (low + high) / 2, high].map((tick) => (
          <div key={tick} className="absolute inset-x-0 border-t" style={{ top: `${y(tick)}%` }}>
            <span className="absolute right-full -translate-y-1/2 whitespace-nowrap pr-2 tabular-nums">
              {formatValue(tick, unit)}
            </span>
          </div>
        ))}
        {events.map(({ id, kind, subject, at, endedAt }) =>
          kind === "ALERT" ? (
            <div
              key={id}
              className={clsx(
                "absolute inset-y-0 border-l",
                subject === "QUALITY" ? "border-fail bg-fail/10" : "border-warn bg-warn/10",
              )}
              style={{ left: `${x(at)}%`, right: `${endedAt ? 100 - x(endedAt) : 0}%` }}
            />
          ) : (
            kind !== "RECOVERED" && (
              <div
                key={id}
                data-mark={kind}
                className="absolute inset-y-0 border-muted border-l border-dotted"
                style={{ left: `${x(at)}%` }}
              >
                {kind === "CHANGED" && (
                  <span className="absolute -top-1 -left-1 size-2 rotate-45 bg-ink" />
                )}
              </div>
            )
          ),
        )}
        <svg
          viewBox="0 0 100 100"
          preserveAspectRatio="none"
          aria-hidden="true"
          className="absolute size-full overflow-visible"
        >
          {series.map((each) => (
            <Shapes key={each.name ?? ""} series={each} x={x} y={y} width={width} />
          ))}
        </svg>
        {limit != null && (
          <div
            className="absolute inset-x-0 border-fail border-t border-dashed"
            style={{ top: `${y(limit)}%` }}
          />
        )}
        {pointed !== undefined && (
          <div
            className="pointer-events-none absolute inset-y-0 bg-ink/10"
            style={{ left: `${pointed * width}%`, width: `${width}%` }}
          >
            <div
              className={clsx(
                "absolute top-0 z-10 w-max max-w-56 rounded-md border bg-surface px-2 py-1 text-ink shadow-float",
                pointed * width > 50 ? "right-full mr-1" : "left-full ml-1",
              )}
            >
              <p className="text-muted">{stepName(from + pointed * frame.stepSec * 1000, frame)}</p>
              <p className="wrap-anywhere whitespace-pre-line">
                {readings.join("\n") || "No traces"}
              </p>
            </div>
          </div>
        )}
      </div>
      <p className="mt-1.5 flex justify-between">
        <span>{stepName(from, frame)}</span>
        <span>now</span>
      </p>
    </div>
  );
}

function Shapes(props: {
  series: Series;
  x(at: string): number;
  y(value: number): number;
  width: number;
}) {
  const { series, x, y, width } = props;
  const data = series.data.flatMap(({ value, ...rest }) =>
    value === null ? [] : { ...rest, value },
  );
  const box = (start: string, top: number, bottom: number, inset = 0) =>
    `M${x(start) + inset} ${y(top)}h${width - 2 * inset}V${y(bottom)}H${x(start) + inset}z`;
  if (series.bars)
    return (
      <path
        d={data.map(({ start, value }) => box(start, value, 0, width / 8)).join("")}
        fill={series.colour}
      />
    );

  const band = data.map(({ start, interval }) =>
    interval ? box(start, interval.high, interval.low) : "",
  );
  const at = ({ start, value }: (typeof data)[number]) => `${x(start) + width / 2} ${y(value)}`;
  const line = data.map((datum, index) => {
    const before = data[index - 1];
    return `${before && x(datum.start) - x(before.start) < 1.5 * width ? "L" : "M"}${at(datum)}`;
  });
  const stroke = { stroke: series.colour, fill: "none", vectorEffect: "non-scaling-stroke" };
  return (
    <>
      <path d={band.join("")} fill={series.colour} opacity={0.16} />
      <path d={line.join("")} {...stroke} strokeWidth="0.15em" strokeLinejoin="round" />
      <path
        d={data.map((datum) => `M${at(datum)}h0.001`).join("")}
        {...stroke}
        strokeWidth="0.36em"
        strokeLinecap="round"
      />
    </>
  );
}
