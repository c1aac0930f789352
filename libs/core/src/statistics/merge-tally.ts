import { mergeCauses } from "./causes.ts";
import { mergeGrids } from "./histogram.ts";
import { addMoments } from "./moments.ts";
import { emptyMetricTally, type MetricTally, mostNames, type Tally } from "./tally.ts";

/** Adds what a summary needs of `part`, whose cases are not in `total`. `part` stays as it is. */
export function mergeTally(total: Tally, part: Tally): void {
  addCounts(total.verdicts, part.verdicts);
  addCounts(total.outcomes, part.outcomes);
  addMoments(total.passes, part.passes);
  if (part.notes) {
    total.notes ??= {};
    addCounts<string>(total.notes, part.notes);
  }
  for (const list of ["metrics", "named"] as const) {
    for (const [key, entry] of Object.entries(part[list])) {
      total[list][key] ??= emptyMetricTally();
      mergeMetric(total[list][key], entry);
    }
  }
  // Scripts name these themselves, and may never stop finding new names.
  if (keepFirst(total.named) || part.namedCut) total.namedCut = true;
}

export function addCounts<K extends string>(total: Record<K, number>, part: Record<K, number>) {
  for (const key of Object.keys(part) as K[]) total[key] = (total[key] ?? 0) + part[key];
}

function mergeMetric(total: MetricTally, part: MetricTally): void {
  addMoments(total.values, part.values);
  addMoments(total.passes, part.passes);
  total.binary += part.binary;
  total.labelled += part.labelled;
  if (part.namedOnly) total.namedOnly = (total.namedOnly ?? 0) + part.namedOnly;
  if (part.grid) total.grid = mergeGrids(total.grid, part.grid);
  for (const [key, { label, value, count }] of Object.entries(part.labels)) {
    const known = total.labels[key] ?? { value, count: 0 };
    total.labels[key] = { label, value: Math.max(value, known.value), count: count + known.count };
  }
  keepFirst(total.labels);
  mergeCauses(total.causes, part.causes);
}

/** As a tally does, it keeps the first names in order, whose counts are then whole. */
function keepFirst(entries: Record<string, unknown>): boolean {
  const extra = Object.keys(entries).sort().slice(mostNames);
  for (const key of extra) delete entries[key];
  return extra.length > 0;
}
