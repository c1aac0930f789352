import type { MetricUnit } from "@scorecast/core";

export interface Standing {
  value: number | null;
  unit: MetricUnit;
  lowerIsBetter: boolean;
  measured: number;
  total: number;
}

/**
 * Smaller ranks higher. A run stands where it would if its unmeasured cases had gone as badly as
 * they can, so that to lose cases never helps. A cost or a time has no worst, so coverage comes first.
 */
function placeOf({ value, unit, lowerIsBetter, measured, total }: Standing): [number, number] {
  if (value === null) return [1, 0];
  const coverage = measured / total;
  if (unit !== "RATIO") return [-coverage, lowerIsBetter ? value : -value];
  const worst = lowerIsBetter ? value * coverage + (1 - coverage) : -value * coverage;
  return [0, Number(worst.toPrecision(12))];
}

function compare(a: Standing, b: Standing): number {
  const [first, second] = [placeOf(a), placeOf(b)];
  return first[0] - second[0] || first[1] - second[1];
}

/** Equals share a rank and keep their order, and those that measured nothing come last. */
export function rankEntrants<T extends Standing>(entrants: readonly T[]): (T & { rank: number })[] {
  const sorted = entrants.toSorted(compare);
  return sorted.map((entrant) => ({
    ...entrant,
    rank: sorted.findIndex((other) => compare(other, entrant) === 0) + 1,
  }));
}

/** Silent where every run lacks only the cases to which the metric does not apply. */
export function coverageWarnings(
  rows: readonly (Standing & { name: string; lost: number })[],
): string[] {
  const best = Math.max(...rows.map(({ measured, total }) => measured / total));
  return rows
    .filter(({ measured, total, lost }) => lost > 0 || measured / total < best)
    .map(({ name, measured, total, unit }) => {
      const ranked =
        unit === "RATIO"
          ? "It is ranked as if the rest had got the worst score"
          : "It is ranked after the runs that measured more";
      return `${name}: only ${measured} of ${total} were measured. ${ranked}; retry it to measure them.`;
    });
}
