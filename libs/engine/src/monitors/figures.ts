import {
  addSums,
  emptySums,
  figuresOf,
  hasScores,
  InvalidSpec,
  type MonitorFigures,
  type MonitorRange,
  type MonitorSums,
  monitorDefaults,
  monitorRanges,
  scorerMetrics,
  stepsOf,
} from "@scorecast/core";
import { type Bucket, type MonitorRow, readBuckets } from "@scorecast/store";
import type { Engine } from "../engine.ts";

// All here rely on the monitor's having been found for the actor.

export interface MonitorSeries {
  /** The attribute's value, for one part of a split. */
  value: string | null;
  figures: MonitorFigures;
  /** One for each step in which a trace was seen, oldest first. */
  points(): { start: Date; figures: MonitorFigures }[];
}

export interface MonitorWindow {
  monitor: MonitorRow;
  range: MonitorRange;
  from: Date;
  /** The end of the step that is under way. */
  to: Date;
  stepSec: number;
}

export function windowOf(monitor: MonitorRow, range: MonitorRange): MonitorWindow {
  const { stepSec, steps } = monitorRanges[range];
  const [from = 0] = stepsOf(range, monitor.now);
  const to = new Date(from + steps * stepSec * 1000);
  return { monitor, range, from: new Date(from), to, stepSec };
}

export const splitsOf = ({ spec }: MonitorRow) => [
  ...new Set(spec.splitBy ?? monitorDefaults.splitBy),
];

/** Since it was first started. */
export async function monitorTotals({ db }: Engine, monitor: MonitorRow): Promise<MonitorFigures> {
  const buckets = await readBuckets(db, monitor, { width: 0, attribute: "", from: 0 });
  return seriesOf(monitor, null, buckets).figures;
}

export async function windowSeries(engine: Engine, window: MonitorWindow): Promise<MonitorSeries> {
  return seriesOf(window.monitor, null, await bucketsOf(engine, window, ""));
}

/** One series for each value of the attribute, the busiest first. */
export async function windowGroups(
  engine: Engine,
  window: MonitorWindow,
  attribute: string,
): Promise<MonitorSeries[]> {
  const { monitor } = window;
  if (!splitsOf(monitor).includes(attribute)) {
    const message = `The monitor does not split by "${attribute.slice(0, 200)}". Add it to its "splitBy", and start it again.`;
    throw InvalidSpec.at("by", message);
  }
  const byValue = new Map<string, Bucket[]>();
  for (const bucket of await bucketsOf(engine, window, attribute))
    if (!byValue.get(bucket.value)?.push(bucket)) byValue.set(bucket.value, [bucket]);
  return [...byValue]
    .map(([value, buckets]) => seriesOf(monitor, value, buckets))
    .sort((a, b) => b.figures.seen - a.figures.seen);
}

function bucketsOf({ db }: Engine, { monitor, stepSec, from }: MonitorWindow, attribute: string) {
  return readBuckets(db, monitor, { width: stepSec, attribute, from: from.getTime() });
}

function seriesOf(monitor: MonitorRow, value: string | null, buckets: Bucket[]): MonitorSeries {
  const total = buckets.reduce((sums, bucket) => addSums(sums, bucket.sums), emptySums());
  const metrics = metricsIn(monitor, total);
  return {
    value,
    figures: figuresOf(total, metrics),
    points: () => buckets.map(({ start, sums }) => ({ start, figures: figuresOf(sums, metrics) })),
  };
}

/** A metric of an earlier plan is shown for as long as it has scores. */
function metricsIn({ plan, metrics }: MonitorRow, sums: MonitorSums) {
  const current = new Set(plan?.steps.flatMap(scorerMetrics).map(({ metric }) => metric));
  return metrics.filter(({ metric }) => current.has(metric) || hasScores(sums, metric));
}
