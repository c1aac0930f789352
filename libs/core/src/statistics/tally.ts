import { groupBy } from "../lists.ts";
import type { CaseVerdict } from "../scores/case-verdict.ts";
import { rootMetric } from "../scores/metric-plan.ts";
import type { MeasuredScore, Score } from "../scores/score.ts";
import { clipped } from "../scores/shorten-middle.ts";
import type { Sequence } from "../stopping/stop-rule.ts";
import { type CauseTally, countCause } from "./causes.ts";
import { addToGrid, type Grid } from "./histogram.ts";
import { addCase, emptyMoments, type Moments } from "./moments.ts";

/** Something about a trial that its scorecard warns of. */
export type TrialNote =
  "borrowedContext" | "unreadSentinel" | "cutOff" | "failedUnchecked" | "undecidedUnchecked";

export interface SettledTrial {
  verdict: CaseVerdict;
  scores: Score[];
  notes?: TrialNote[] | undefined;
}

export interface MetricTally {
  values: Moments;
  passes: Moments;
  /** Scores that are a 0 or a 1 with a pass. */
  binary: number;
  /** Trials in which a script gave named scores, and none under its own name. */
  namedOnly?: number;
  grid: Grid | null;
  labelled: number;
  labels: Record<string, { label: string; value: number; count: number }>;
  causes: Record<string, CauseTally>;
}

/** All that a summary needs, as plain JSON whose size does not grow with the number of cases. */
export interface Tally {
  verdicts: Record<CaseVerdict, number>;
  passes: Moments;
  /** Cases by `<passed trials>/<decided trials>`. */
  outcomes: Record<string, number>;
  metrics: Record<string, MetricTally>;
  /** The metrics that scripts name themselves. */
  named: Record<string, MetricTally>;
  /** A script named more metrics than are kept. */
  namedCut?: true;
  /** By judge, the trials that passed although it failed them. */
  overruled?: Record<string, number>;
  notes?: Partial<Record<TrialNote, number>>;
  /** Of a run that may stop early. */
  sequence?: Sequence | undefined;
}

export const mostNames = 100;
const longestLabel = 200;
const longestReason = 500;

/** Users' text never becomes a key as it is: it could be `__proto__`. */
export const tallyKey = (name: string) => `=${name}`;

export function emptyTally(): Tally {
  const verdicts = { PASS: 0, FAIL: 0, UNDECIDED: 0 };
  return { verdicts, passes: emptyMoments(), outcomes: {}, metrics: {}, named: {} };
}

/** Its gate was settled with cases to spare. The last of those that had started may still be running. */
export const stopsEarly = ({ sequence }: Tally) => sequence?.end !== undefined;

export function emptyMetricTally(): MetricTally {
  const [values, passes] = [emptyMoments(), emptyMoments()];
  return { values, passes, binary: 0, grid: null, labelled: 0, labels: {}, causes: {} };
}

export function metricPasses({ metrics, named }: Tally, metric: string): Moments {
  return (metrics[tallyKey(metric)] ?? named[tallyKey(metric)])?.passes ?? emptyMoments();
}

/** Adds trials of one case. `earlier` are the trials of that case that are in the tally already. */
export function tallyCase(
  tally: Tally,
  earlier: readonly SettledTrial[],
  added: readonly SettledTrial[],
): void {
  for (const { verdict, scores, notes = [] } of added) {
    tally.verdicts[verdict]++;
    for (const score of scores) countScore(tally, score);
    countNamedOnly(tally, scores);
    if (verdict === "PASS") countOverruled(tally, scores);
    for (const note of notes)
      tally.notes = { ...tally.notes, [note]: (tally.notes?.[note] ?? 0) + 1 };
  }
  if (earlier.length > 0) weighCase(tally, earlier, -1);
  weighCase(tally, earlier.length > 0 ? [...earlier, ...added] : added, 1);
}

/** A 1 or a 0 for each decided trial. */
export function verdictValues(trials: readonly SettledTrial[]): number[] {
  return trials
    .filter(({ verdict }) => verdict !== "UNDECIDED")
    .map(({ verdict }) => Number(verdict === "PASS"));
}

export function passValues(scores: readonly MeasuredScore[]): number[] {
  return scores.filter(({ pass }) => pass !== undefined).map(({ pass }) => Number(pass));
}

export function isBinary({ value, pass }: MeasuredScore): boolean {
  return pass !== undefined && (value === 0 || value === 1);
}

/** The sums in which the case is the unit. */
function weighCase(tally: Tally, trials: readonly SettledTrial[], sign: 1 | -1): void {
  const decided = verdictValues(trials);
  addCase(tally.passes, decided, sign);
  const outcome = `${decided.filter(Boolean).length}/${decided.length}`;
  tally.outcomes[outcome] = (tally.outcomes[outcome] ?? 0) + sign;
  if (tally.outcomes[outcome] === 0) delete tally.outcomes[outcome];

  const measured = trials.flatMap(({ scores }) => scores.filter((s) => s.status === "MEASURED"));
  for (const [metric, scores] of groupBy(measured, (score) => score.metric)) {
    const entry = metricEntry(tally, metric);
    if (!entry) continue;
    const values = scores.map(({ value }) => value);
    addCase(entry.values, values, sign);
    addCase(entry.passes, passValues(scores), sign);
  }
}

function countScore(tally: Tally, score: Score): void {
  const entry = metricEntry(tally, score.metric);
  if (!entry) return;
  if (score.status !== "MEASURED") {
    countCause(entry.causes, { ...score, reason: clipped(score.reason, longestReason) });
    return;
  }
  if (isBinary(score)) entry.binary++;
  entry.grid = addToGrid(entry.grid, score.value);
  if (score.label === undefined) return;
  entry.labelled++;
  const label = clipped(score.label, longestLabel);
  const seen = boundedEntry(entry.labels, label, () => ({ label, value: score.value, count: 0 }));
  if (!seen) return;
  seen.count++;
  seen.value = Math.max(seen.value, score.value);
}

function countOverruled(tally: Tally, scores: readonly Score[]): void {
  for (const score of scores) {
    const { metric } = score;
    if (score.status !== "MEASURED" || score.pass !== false) continue;
    if (!metric.startsWith("judge:") || rootMetric(metric) !== metric) continue;
    tally.overruled ??= {};
    tally.overruled[metric] = (tally.overruled[metric] ?? 0) + 1;
  }
}

/** The script that named this metric, if one did. */
function scriptOf(metric: string): string | undefined {
  const colon = metric.indexOf(":");
  return colon < 0 || metric.startsWith("judge:") ? undefined : metric.slice(0, colon);
}

function countNamedOnly(tally: Tally, scores: readonly Score[]): void {
  for (const script of new Set(scores.flatMap(({ metric }) => scriptOf(metric) ?? []))) {
    const entry = !scores.some(({ metric }) => metric === script) && metricEntry(tally, script);
    if (entry) entry.namedOnly = (entry.namedOnly ?? 0) + 1;
  }
}

function metricEntry(tally: Tally, metric: string): MetricTally | undefined {
  const script = scriptOf(metric);
  if (script !== undefined) {
    return boundedEntry(tally.named, metric, emptyMetricTally, `${script}:`, () => {
      tally.namedCut = true;
    });
  }
  const key = tallyKey(metric);
  tally.metrics[key] ??= emptyMetricTally();
  return tally.metrics[key];
}

/** Of the names with `prefix`, keeps the first in order, whose counts are then whole in any order. */
function boundedEntry<T>(
  entries: Record<string, T>,
  name: string,
  create: () => T,
  prefix = "",
  onCut?: () => void,
): T | undefined {
  const key = tallyKey(name);
  if (entries[key]) return entries[key];
  entries[key] = create();
  const rivals = Object.keys(entries).filter((each) => each.startsWith(tallyKey(prefix)));
  for (const extra of rivals.sort().slice(mostNames)) {
    delete entries[extra];
    onCut?.();
  }
  return entries[key];
}
