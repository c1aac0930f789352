import type { MetricUnit } from "../scores/metric-plan.ts";

/** `low <= value < high`; the last bin also holds its `high`. */
export interface HistogramBin {
  low: number;
  high: number;
  count: number;
}

/**
 * Counts in cells 10^exponent wide, by cell number. When the values outgrow the grid, ten cells
 * become one, so counts stay exact and the grid depends only on the least and greatest value.
 */
export interface Grid {
  min: number;
  max: number;
  exponent: number;
  cells: Record<string, number>;
}

const mostCells = 100;
const powersOfTen = Array.from({ length: 309 }, (_, exponent) => Number(`1e${exponent}`));

function edge(cell: number, exponent: number): number {
  const power = powersOfTen[Math.abs(exponent)] ?? Infinity;
  return exponent < 0 ? cell / power : cell * power;
}

function cellOf(value: number, exponent: number): number {
  const closest = Math.round(edge(value, -exponent));
  return edge(closest, exponent) > value ? closest - 1 : closest;
}

function fits({ min, max, exponent }: Grid): boolean {
  const [first, last] = [cellOf(min, exponent), cellOf(max, exponent)];
  return last - first <= mostCells && Math.max(-first, last) <= 1e9;
}

function merged(cells: Grid["cells"], factor: number): Grid["cells"] {
  const wider: Grid["cells"] = {};
  for (const [cell, count] of Object.entries(cells)) {
    const target = Math.floor(Number(cell) / factor);
    wider[target] = (wider[target] ?? 0) + count;
  }
  return wider;
}

export function addToGrid(existing: Grid | null, value: number): Grid {
  const grid = existing ?? { min: value, max: value, exponent: -12, cells: {} };
  grid.min = Math.min(grid.min, value);
  grid.max = Math.max(grid.max, value);
  for (; !fits(grid); grid.exponent++) grid.cells = merged(grid.cells, 10);
  const cell = cellOf(value, grid.exponent);
  grid.cells[cell] = (grid.cells[cell] ?? 0) + 1;
  return grid;
}

export function mergeGrids(total: Grid | null, part: Grid): Grid {
  const grids = total ? [total, part] : [part];
  const grid: Grid = {
    min: Math.min(...grids.map(({ min }) => min)),
    max: Math.max(...grids.map(({ max }) => max)),
    exponent: Math.max(...grids.map(({ exponent }) => exponent)),
    cells: {},
  };
  while (!fits(grid)) grid.exponent++;
  for (const { cells, exponent } of grids) {
    const factor = edge(1, Math.min(10, grid.exponent - exponent));
    for (const [cell, count] of Object.entries(merged(cells, factor)))
      grid.cells[cell] = (grid.cells[cell] ?? 0) + count;
  }
  return grid;
}

export function histogramOf(grid: Grid, unit: MetricUnit): HistogramBin[] {
  const { exponent } = grid;
  const ratio = unit === "RATIO" && grid.min >= 0 && grid.max <= 1;
  const [min, max] = ratio ? [0, 1] : [grid.min, grid.max];
  if (min === max) return [{ low: min, high: max, count: Object.values(grid.cells)[0] ?? 0 }];

  const [firstCell, lastCell] = [cellOf(min, exponent), cellOf(max, exponent)];
  const roundFactor = [1, 2, 5].find((each) => (lastCell - firstCell) / each <= 12) ?? 10;
  const cellsPerUnit = edge(1, -exponent);
  const factor = ratio
    ? cellsPerUnit / 10
    : Math.max(roundFactor, unit === "COUNT" ? cellsPerUnit : 1);
  const counts = merged(grid.cells, factor);
  const boundary = (bin: number) =>
    Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, edge(bin * factor, exponent)));

  // Where each count has a bar of its own, the greatest does not share one with its neighbour.
  const barPerCount = unit === "COUNT" && factor === cellsPerUnit;
  const bins: HistogramBin[] = [];
  for (let bin = Math.floor(firstCell / factor); bin * factor <= lastCell; bin++) {
    const count = counts[bin] ?? 0;
    const previous = bins.at(-1);
    if (previous?.high === max && !barPerCount) previous.count += count;
    else bins.push({ low: boundary(bin) + 0, high: boundary(bin + 1), count });
  }
  return bins;
}
