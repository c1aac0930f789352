import { setImmediate } from "node:timers/promises";
import {
  addPair,
  difference,
  emptyPairSums,
  hasEnded,
  InvalidSpec,
  leftOut,
  limits,
  type Measure,
  type MetricDifference,
  pairOfMeans,
  stopsEarly,
  verdictMeasure,
  withCaveats,
} from "@scorecast/core";
import type { ScorecardRow } from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { storedSource } from "../scorecards/case-source.ts";
import { getScorecard, getScorecards, summaryOf, unknownMetric } from "../scorecards/queries.ts";
import { type CaseValue, caseValues } from "./case-values.ts";
import { layOutRows, sizeOf } from "./lay-out-rows.ts";

export interface GridColumn {
  scorecard: ScorecardRow;
  /** The place in its dataset of a row's case. Undefined when the run lacks that case. */
  placeAt(row: number): number | undefined;
  /** Read when first asked for, since the rows in view need none of it. */
  values(): Promise<(row: number) => CaseValue>;
}

/** Runs side by side, with one row for each case. */
export interface Grid {
  columns: GridColumn[];
  baseline: GridColumn;
  measure: Measure;
  /** Those that every run has. */
  metrics: string[];
  rows: number;
  /** The ids that name no scorecard. */
  missing: string[];
}

export interface GridRequest {
  ids: readonly string[];
  /** By default the first. */
  baselineId?: string | null | undefined;
  /** By default the verdicts. */
  metric?: string | null | undefined;
}

/** Null when none of the scorecards exists. */
export async function gridOf(
  engine: Engine,
  actor: Actor,
  request: GridRequest,
): Promise<Grid | null> {
  const ids = [...new Set(request.ids)];
  if (ids.length > limits.gridColumns)
    throw InvalidSpec.at(
      "ids",
      `A grid holds at most ${limits.gridColumns} scorecards. Leave some out.`,
    );
  const byId = await getScorecards(engine, actor, ids);
  const found = await Promise.all(
    ids.map((id) => byId.find((run) => run.id === id) ?? getScorecard(engine, actor, id)),
  );
  const runs = [...new Map(found.flatMap((run) => (run ? [[run.id, run]] : []))).values()];
  const chosen = found[ids.indexOf(request.baselineId ?? "")] ?? runs[0];
  if (!chosen) return null;

  const metricsOf = (run: ScorecardRow) => summaryOf(run).metrics.map(({ metric }) => metric);
  const metrics = metricsOf(chosen).filter((name) =>
    runs.every((run) => metricsOf(run).includes(name)),
  );
  const measure = measureOf(runs, request.metric ?? null);
  const layout = await layOutRows(engine, [chosen, ...runs]);
  const columns = runs.map((scorecard): GridColumn => {
    const [places, size] = [layout.places.get(scorecard.casesUploadId), sizeOf(scorecard)];
    const placeAt = (row: number) => {
      const place = places?.[row] ?? -1;
      return place >= 0 && place < size ? place : undefined;
    };
    let values: ReturnType<GridColumn["values"]> | undefined;
    const read = async () => {
      const valueAt = await caseValues(engine, scorecard, measure);
      return (row: number) => {
        const place = placeAt(row);
        return place === undefined ? undefined : valueAt(place);
      };
    };
    return { scorecard, placeAt, values: () => (values ??= read()) };
  });
  const baseline = columns.find(({ scorecard }) => scorecard.id === chosen.id) as GridColumn;
  const missing = ids.filter((_, at) => !found[at]);
  return { columns, baseline, measure, metrics, rows: layout.rows, missing };
}

/** A run that lacks the metric has it unmeasured. */
function measureOf(runs: ScorecardRow[], metric: string | null): Measure {
  if (metric === null) return verdictMeasure;
  const all = runs.flatMap((run) => summaryOf(run).metrics);
  const own = all.filter((summary) => summary.metric === metric);
  const measured = own.filter((summary) => summary.measured > 0);
  const first = measured[0] ?? own[0];
  if (!first)
    throw unknownMetric(
      "The scorecards have no metric",
      metric,
      all.map((each) => each.metric),
    );
  // A script's kind follows from its scores, and may differ between runs.
  const kind = measured.every((summary) => summary.kind === first.kind) ? first.kind : "NUMERIC";
  const plan = runs.flatMap((run) => run.plan.metrics).find((each) => each.metric === metric);
  return { metric, kind, unit: first.unit, lowerIsBetter: plan?.lowerIsBetter ?? false };
}

/** Lets other requests in now and then, as a grid may have a million rows. */
export async function eachRow(rows: number, visit: (row: number) => void): Promise<void> {
  for (let row = 0; row < rows; row++) {
    if (row % 5000 === 4999) await setImmediate();
    visit(row);
  }
}

export interface ColumnComparison {
  difference: MetricDifference;
  warnings: string[];
}

/** Null for the baseline. Its p-value and interval are corrected for the number of other columns. */
export async function compareColumn(
  engine: Engine,
  { baseline, columns, measure, rows }: Grid,
  column: GridColumn,
): Promise<ColumnComparison | null> {
  if (column === baseline) return null;
  const [before, after] = [await baseline.values(), await column.values()];
  const sums = emptyPairSums();
  let [settledBefore, settledAfter, paired] = [0, 0, 0];
  await eachRow(rows, (row) => {
    const [was, now] = [before(row), after(row)];
    if (was) settledBefore++;
    if (now) settledAfter++;
    if (!was || !now) return;
    paired++;
    const pair = pairOfMeans(was.mean, now.mean);
    if (pair) addPair(sums, pair);
  });
  const cases = Math.max(settledBefore, settledAfter);
  const unpaired = settledBefore + settledAfter - 2 * paired;
  const sides = [baseline.scorecard, column.scorecard];
  const stopped = sides.some(({ tally }) => stopsEarly(tally));
  const verdicts = difference(measure, sums, cases, { comparisons: columns.length - 1, stopped });
  // Until both have ended, a case's partner may be still to come.
  const ended = sides.every(hasEnded);
  const omitted = ended ? leftOut(verdicts, paired, unpaired) : [];
  const { warnings } = withCaveats(
    { cases, paired, unpaired, verdicts, metrics: [], warnings: omitted },
    storedSource(engine, baseline.scorecard).header,
    storedSource(engine, column.scorecard).header,
  );
  return { difference: verdicts, warnings };
}
