/**
 * Sums over cases, each of which gives one value per trial. They are exact (integers, written as
 * text, in units of 2^-scale), so order, rounding and taking a case out again leave no trace.
 */
export interface Moments {
  cases: number;
  /** Σm and Σm², where m is a case's number of values. */
  count: number;
  countSquares: number;
  scale: number;
  /** Σs, Σs² and Σsm, where s is the sum of a case's values. */
  sum: string;
  squares: string;
  products: string;
}

export function emptyMoments(): Moments {
  return { cases: 0, count: 0, countSquares: 0, scale: 0, sum: "0", squares: "0", products: "0" };
}

/** Puts a case in, or with a sign of -1 takes it out. */
export function addCase(moments: Moments, values: readonly number[], sign: 1 | -1 = 1): void {
  if (values.length === 0) return;
  moments.cases += sign;
  moments.count += sign * values.length;
  moments.countSquares += sign * values.length ** 2;

  let scale = moments.scale;
  let sum = 0n;
  for (let value of values) {
    let bits = 0;
    for (; value % 1; bits += 16) value *= 65536;
    if (bits > scale) {
      sum <<= BigInt(bits - scale);
      scale = bits;
    }
    sum += BigInt(value) << BigInt(scale - bits);
  }
  if (sum === 0n) return;

  const finer = BigInt(scale - moments.scale);
  const signed = sign === 1 ? sum : -sum;
  moments.scale = scale;
  moments.sum = String((BigInt(moments.sum) << finer) + signed);
  moments.squares = String((BigInt(moments.squares) << (2n * finer)) + signed * sum);
  moments.products = String((BigInt(moments.products) << finer) + signed * BigInt(values.length));
}

/** Puts in the cases of `part`. */
export function addMoments(total: Moments, part: Moments): void {
  total.cases += part.cases;
  total.count += part.count;
  total.countSquares += part.countSquares;
  const scale = Math.max(total.scale, part.scale);
  for (const sum of ["sum", "squares", "products"] as const) {
    const power = sum === "squares" ? 2 : 1;
    const scaled = (each: Moments) => BigInt(each[sum]) << BigInt(power * (scale - each.scale));
    total[sum] = String(scaled(total) + scaled(part));
  }
  total.scale = scale;
}

/** The moments of cases with one value each. */
export function momentsOf(values: readonly number[]): Moments {
  const moments = emptyMoments();
  for (const value of values) addCase(moments, [value]);
  return moments;
}

export function meanOf({ sum, count, scale }: Moments): number | null {
  return count === 0 ? null : divide(BigInt(sum), BigInt(count) << BigInt(scale));
}

/**
 * The variance of the mean, with cases as clusters: n/(n-1) Σ(s - mean·m)² / (Σm)² (Cochran,
 * Sampling Techniques, chapter 9). With one value per case it is the familiar s²/n.
 */
export function varianceOfMean(moments: Moments): number | null {
  if (moments.cases < 2) return null;
  const cases = BigInt(moments.cases);
  const count = BigInt(moments.count);
  const sum = BigInt(moments.sum);
  const residuals =
    count ** 2n * BigInt(moments.squares) -
    2n * count * sum * BigInt(moments.products) +
    sum ** 2n * BigInt(moments.countSquares);
  return divide(cases * residuals, ((cases - 1n) * count ** 4n) << BigInt(2 * moments.scale));
}

/** Either side may be far past what a number holds. */
function divide(top: bigint, bottom: bigint): number {
  if (top === 0n) return 0;
  const shift = 96 + bottom.toString(2).length - top.toString(2).length;
  const quotient = shift > 0 ? (top << BigInt(shift)) / bottom : top / (bottom << BigInt(-shift));
  return (Number(quotient) / 2 ** 97) * 2 ** (96 - shift) * 2;
}
