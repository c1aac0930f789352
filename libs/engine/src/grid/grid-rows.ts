import {
  type CaseChange,
  caseValue,
  changeOfMeans,
  InvalidSpec,
  pairOfMeans,
  type SettledTrial,
} from "@scorecast/core";
import { type CaseRow, casesAt } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { pageSize } from "../paginate.ts";
import { resultsOfCases } from "../scorecards/comparison.ts";
import type { CaseResult } from "../scorecards/results.ts";
import type { CaseValue } from "./case-values.ts";
import { eachRow, type Grid } from "./grid.ts";

export const gridFilters = ["DIFFERENT", "REGRESSED", "IMPROVED"] as const;
type Filter = (typeof gridFilters)[number] | null | undefined;

export interface GridCell {
  /** False when the run does not have the row's case. */
  included: boolean;
  /** One for each trial that has begun. */
  results: CaseResult[];
  /** The mean over its measured trials. */
  value: number | null;
  /** From the baseline's cell. */
  change: CaseChange | null;
}

export interface GridRow {
  /** Its place in the unfiltered grid. */
  index: number;
  case: CaseRow;
  cells: GridCell[];
}

const differ = (a: NonNullable<CaseValue>, b: NonNullable<CaseValue>) =>
  (a.mean === null) !== (b.mean === null) ||
  a.labels !== b.labels ||
  Boolean(pairOfMeans(a.mean, b.mean)?.change);

type FilteredRows = Record<NonNullable<Filter>, number[]>;
const filtered = new WeakMap<Grid, Promise<FilteredRows>>();

/** A cell that is still to come differs from none. */
async function filterRows({ columns, baseline, measure, rows }: Grid): Promise<FilteredRows> {
  const readers = await Promise.all(columns.map((column) => column.values()));
  const base = columns.indexOf(baseline);
  const found: FilteredRows = { DIFFERENT: [], REGRESSED: [], IMPROVED: [] };
  await eachRow(rows, (row) => {
    const values = readers.map((read) => read(row));
    const first = values.find(Boolean);
    if (!first || !values.some((other) => other && differ(first, other))) return;
    found.DIFFERENT.push(row);
    const was = values[base]?.mean ?? null;
    for (const now of values) {
      const change = changeOfMeans(measure, was, now?.mean ?? null);
      if (change && found[change].at(-1) !== row) found[change].push(row);
    }
  });
  return found;
}

/** The indexes of the rows that the filter lets through. */
async function rowsWhere(grid: Grid, filter: NonNullable<Filter>): Promise<number[]> {
  const found = filtered.get(grid) ?? filterRows(grid);
  filtered.set(grid, found);
  return (await found)[filter];
}

export async function countGridRows(grid: Grid, filter: Filter): Promise<number> {
  return filter ? (await rowsWhere(grid, filter)).length : grid.rows;
}

export async function gridRows(
  engine: Engine,
  grid: Grid,
  { filter, first, skip }: { filter?: Filter; first?: number | null; skip?: number | null },
): Promise<GridRow[]> {
  const from = skip ?? 0;
  if (from < 0) throw InvalidSpec.at("skip", "Give 0 or more.");
  const to = Math.min(grid.rows, from + pageSize(first));
  const rows = filter
    ? (await rowsWhere(grid, filter)).slice(from, to)
    : Array.from({ length: to - from }, (_, at) => from + at);

  const cases = new Map<number, CaseRow>();
  for (const { scorecard, placeAt } of [grid.baseline, ...grid.columns]) {
    const wanted = rows.filter((row) => !cases.has(row) && placeAt(row) !== undefined);
    if (wanted.length === 0) continue;
    const rowAt = new Map(wanted.map((row) => [placeAt(row) as number, row]));
    for (const found of await casesAt(engine.db, scorecard.casesUploadId, [...rowAt.keys()]))
      cases.set(rowAt.get(found.ordinal) as number, found);
  }

  const columns = await Promise.all(
    grid.columns.map(async ({ scorecard, placeAt }) => {
      const own = rows.filter((row) => placeAt(row) !== undefined);
      const places = own.map((row) => placeAt(row) as number);
      const results = await resultsOfCases(engine, scorecard, places);
      return new Map(own.map((row, at) => [row, results[at] ?? []]));
    }),
  );
  const meanOf = (results: CaseResult[] = []) =>
    caseValue(
      grid.measure,
      results.filter((result): result is CaseResult & SettledTrial => result.verdict !== null),
    );
  const base = columns[grid.columns.indexOf(grid.baseline)];
  return rows.flatMap((index) => {
    const cells = columns.map((column) => {
      const value = meanOf(column.get(index));
      const change = changeOfMeans(grid.measure, meanOf(base?.get(index)), value);
      return { included: column.has(index), results: column.get(index) ?? [], value, change };
    });
    const item = cases.get(index);
    return item ? { index, case: item, cells } : [];
  });
}
