import type { MetricUnit } from "../scores/metric-plan.ts";
import type { ConfidenceInterval } from "./intervals.ts";

const nothing = "–";

/** Rounded, without trailing zeros. */
function significant(value: number, digits: number): string {
  return String(Number(value.toPrecision(digits)));
}

function percent(ratio: number): string {
  // Only none reads as 0%, and only all as 100%.
  if (ratio > 0 && ratio < 0.0005) return "<0.1%";
  if (ratio < 1 && ratio >= 0.9995) return ">99.9%";
  return `${Number((ratio * 100).toFixed(1))}%`;
}

function dollars(usd: number): string {
  const small = significant(usd, 2);
  if (usd === 0 || Number(small) >= 0.1) return `$${usd.toFixed(2)}`;
  return usd < 1e-6 ? "<$0.000001" : `$${small}`;
}

function duration(seconds: number): string {
  if (seconds > 0 && seconds < 0.9995) return `${significant(seconds * 1000, 3)} ms`;
  if (seconds < 120) return `${Number(seconds.toFixed(1))} s`;
  const [size, name] = seconds < 7200 ? [60, "min"] : [3600, "h"];
  return `${Number((seconds / size).toFixed(1))} ${name}`;
}

function compact(value: number): string {
  if (value < 999.5 || value >= 999.95e12) return significant(value, 3);
  const step = [1, 2, 3].find((each) => value < 999.95 * 1000 ** each) ?? 4;
  return `${Number((value / 1000 ** step).toFixed(1))}${"kMBT"[step - 1]}`;
}

const formats: Record<MetricUnit, (magnitude: number) => string> = {
  RATIO: percent,
  USD: dollars,
  SECONDS: duration,
  COUNT: compact,
  NUMBER: compact,
};

/** `$0.0042`, `1.3 s`, `87%`, `1.2k`; a dash for no value. */
export function formatValue(value: number | null | undefined, unit: MetricUnit): string {
  if (value === null || value === undefined) return nothing;
  return `${value < 0 ? "-" : ""}${formats[unit](Math.abs(value))}`;
}

/** A difference, with its sign. Ratios differ by percentage points. */
export function formatDelta(delta: number | null | undefined, unit: MetricUnit): string {
  if (delta === null || delta === undefined) return nothing;
  const size = unit === "RATIO" ? `${significant(delta * 100, 2)} pts` : formatValue(delta, unit);
  return delta > 0 ? `+${size}` : size;
}

/** The number alone: `0.203`, `0.00315`, `1.66e-99`. */
export function formatPValue(pValue: number | null | undefined): string {
  if (pValue === null || pValue === undefined) return nothing;
  if (pValue < 1e-300) return "<1e-300";
  return pValue < 1e-4 ? pValue.toExponential(2) : significant(pValue, 3);
}

/** `36.4% to 41.7%`. Pass `formatDelta` for the interval of a difference. */
export function formatInterval(
  interval: ConfidenceInterval | null | undefined,
  unit: MetricUnit,
  format = formatValue,
): string {
  return interval ? `${format(interval.low, unit)} to ${format(interval.high, unit)}` : nothing;
}

/** `1 case`, `1,319 cases`. */
export const countOf = (count: number, noun: string) =>
  `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
