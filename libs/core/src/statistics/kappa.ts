import { groupBy, sum } from "../lists.ts";
import { type ConfidenceInterval, wilsonInterval, z95 } from "./intervals.ts";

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
  const measured = spread > 1e-12 ? half : null;
  return {
    agreement,
    kappa,
    interval: kappaInterval({ agreement, chance, size }, kappa, measured),
  };
}

/** The variance vanishes at perfect agreement; the agreement's own interval does not. */
function kappaInterval(
  { agreement, chance, size }: Record<"agreement" | "chance" | "size", number>,
  kappa: number,
  half: number | null,
): ConfidenceInterval {
  const wilson = wilsonInterval(agreement, size);
  const toKappa = (rate: number) => (rate - chance) / (1 - chance);
  const [low, high] =
    half === null ? [toKappa(wilson.low), toKappa(wilson.high)] : [kappa - half, kappa + half];
  return { low: Math.max(-1, low), high: Math.min(1, high) };
}

export interface PeopleAgreement {
  /** The outputs that two or more people have labelled. */
  outputs: number;
  /** The chance that two people who labelled an output gave the same label. */
  agreement: number;
  kappa: number | null;
  interval: ConfidenceInterval | null;
}

/**
 * Fleiss's kappa of each output's labels, in the form of Gwet (2008, 2014) that lets the number of
 * people differ from output to output, with his variance. Null if no output has two labels.
 */
export function fleissKappa(labelled: readonly (readonly string[])[]): PeopleAgreement | null {
  const outputs = labelled.filter(({ length }) => length > 1);
  const size = outputs.length;
  if (size === 0) return null;
  const shares = new Map<string, number>();
  for (const labels of outputs)
    for (const label of labels)
      shares.set(label, (shares.get(label) ?? 0) + 1 / labels.length / size);
  const parts = outputs.map((labels) => {
    const groups = [...groupBy(labels, (label) => label).values()];
    const pairs = sum(groups.map(({ length }) => length * (length - 1)));
    return {
      agreed: pairs / (labels.length * (labels.length - 1)),
      expected: sum(labels.map((label) => shares.get(label) ?? 0)) / labels.length,
    };
  });
  const agreement = sum(parts.map(({ agreed }) => agreed)) / size;
  if (shares.size === 1) return { outputs: size, agreement, kappa: null, interval: null };

  const chance = sum([...shares.values()].map((share) => share ** 2));
  const kappa = (agreement - chance) / (1 - chance);
  const spread = sum(
    parts.map(
      ({ agreed, expected }) =>
        ((agreed - agreement - 2 * (1 - kappa) * (expected - chance)) / (1 - chance)) ** 2,
    ),
  );
  const half = spread > 1e-12 ? z95 * Math.sqrt(spread / (size * (size - 1))) : null;
  const interval = kappaInterval({ agreement, chance, size }, kappa, half);
  return { outputs: size, agreement, kappa, interval };
}
