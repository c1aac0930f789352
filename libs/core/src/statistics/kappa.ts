import { type ConfidenceInterval, wilsonInterval, z95 } from "./intervals.ts";

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

/** Unweighted kappa of a square table, with the variance of Fleiss, Cohen and Everitt (1969). */
export function cohensKappa(table: readonly (readonly number[])[]): {
  agreement: number | null;
  kappa: number | null;
  interval: ConfidenceInterval | null;
} {
  const rows = table.map(sum);
  const columns = table.map((_, column) => sum(table.map((row) => row[column] ?? 0)));
  const size = sum(rows);
  if (size === 0) return { agreement: null, kappa: null, interval: null };
  const agreed = sum(table.map((row, index) => row[index] ?? 0));
  const agreement = agreed / size;
  const expected = sum(rows.map((count, index) => count * (columns[index] ?? 0)));
  // Both raters gave one and the same class throughout, so chance explains everything.
  if (expected === size ** 2) return { agreement, kappa: null, interval: null };

  // From whole numbers, so that a kappa of exactly 0.8 reaches a bar of 0.8.
  const kappa = (agreed * size - expected) / (size ** 2 - expected);
  const chance = expected / size ** 2;
  const squares = table.flatMap((row, i) =>
    row.map((count, j) => {
      const margins = ((columns[i] ?? 0) + (rows[j] ?? 0)) / size;
      return (count / size) * (Number(i === j) - margins * (1 - kappa)) ** 2;
    }),
  );
  const spread = sum(squares) - (kappa - chance * (1 - kappa)) ** 2;
  const half = (z95 * Math.sqrt(Math.max(0, spread) / size)) / (1 - chance);
  // The variance vanishes at perfect agreement; the agreement's own interval does not.
  const wilson = wilsonInterval(agreement, size);
  const toKappa = (rate: number) => (rate - chance) / (1 - chance);
  const [low, high] =
    spread > 1e-12 ? [kappa - half, kappa + half] : [toKappa(wilson.low), toKappa(wilson.high)];
  return { agreement, kappa, interval: { low: Math.max(-1, low), high: Math.min(1, high) } };
}
