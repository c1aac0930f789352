export interface Axis {
  ticks: number[];
  /** From 0 at the first tick to 1 at the last. */
  place(value: number): number;
}

/** About five round steps that take in all the values. */
export function linearAxis(values: readonly number[]): Axis {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const rough = (most - least || Math.abs(most) || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(least / step + 1e-9);
  const steps = Math.max(1, Math.ceil(most / step - 1e-9) - first);
  return {
    ticks: Array.from({ length: steps + 1 }, (_, n) => (first + n) * step),
    place: (value) => (value / step - first) / steps,
  };
}

/** By powers of ten where costs lie far apart, as those of small and large models do. */
export function costAxis(costs: readonly number[]): Axis & { logarithmic: boolean } {
  const [least, most] = [Math.min(...costs), Math.max(...costs)];
  if (least <= 0 || most < 20 * least) return { ...linearAxis([0, ...costs]), logarithmic: false };
  const first = Math.floor(Math.log10(least));
  const steps = Math.ceil(Math.log10(most)) - first;
  return {
    ticks: Array.from({ length: steps + 1 }, (_, n) => 10 ** (first + n)),
    place: (cost) => (Math.log10(cost) - first) / steps,
    logarithmic: true,
  };
}
