import clsx from "clsx";
import { type Tone, toneText } from "./tone.ts";

/** A point with its interval on a scale. It illustrates figures that must also be written out. */
export function IntervalBar(props: {
  value: number | null;
  interval?: { low: number; high: number } | null;
  min?: number;
  max?: number;
  /** A reference line, such as zero for a difference. */
  mark?: number;
  tone?: Tone;
  className?: string;
}) {
  const { value, interval, min = 0, max = 1, mark, tone = "accent" } = props;
  const at = (x: number) => Math.min(100, Math.max(0, ((x - min) / (max - min || 1)) * 100));
  return (
    <div aria-hidden className={clsx("relative h-3", toneText[tone], props.className)}>
      <div className="absolute inset-x-0 top-1.25 h-0.5 rounded-full bg-line" />
      {mark !== undefined && (
        <div className="absolute -inset-y-0.5 w-px bg-muted" style={{ left: `${at(mark)}%` }} />
      )}
      {interval && (
        <div
          className="absolute top-0.75 h-1.5 rounded-xs bg-current opacity-35"
          style={{ left: `${at(interval.low)}%`, right: `${100 - at(interval.high)}%` }}
        />
      )}
      {value !== null && (
        <div
          className="absolute inset-y-0 w-0.5 -translate-x-1/2 rounded-full bg-current"
          style={{ left: `${at(value)}%` }}
        />
      )}
    </div>
  );
}
