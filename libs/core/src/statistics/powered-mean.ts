import { sum } from "../lists.ts";
import { type Moments, meanOf, varianceOfMean } from "./moments.ts";

/** A case of which the sample holds one trial or more. */
export interface SampledCase {
  labelled: { judge: number; people: number }[];
  /** The judge's values for its other trials. */
  rest: number[];
}

/** The judge's values for every trial, the sample's included. They are whole numbers. */
export interface Judged {
  moments: Moments;
  /** The sum of each trial's square. */
  squares: number;
}

export interface PoweredMean {
  estimate: number;
  variance: number;
  /** From 0, where the judge is of no use, to 1. */
  weight: number;
  labelled: number;
  /** The people's own mean, the variance of one of their values, and that of the mean. */
  people: { mean: number; spread: number; variance: number };
}

const mean = (values: readonly number[]) => sum(values) / values.length;

function covariance(a: readonly number[], b: readonly number[]): number {
  const [meanA, meanB] = [mean(a), mean(b)];
  return sum(a.map((value, at) => (value - meanA) * ((b[at] ?? 0) - meanB))) / (a.length - 1);
}

const spreadOf = ({ moments, squares }: Judged) =>
  (squares - moments.count * (meanOf(moments) ?? 0) ** 2) / (moments.count - 1);

/**
 * The mean that people would give, by prediction-powered inference with a tuned weight (PPI++:
 * Angelopoulos, Duchi and Zrnic, 2023). The variance takes cases as clusters. It needs two cases.
 */
export function poweredMean(judged: Judged, sample: readonly SampledCase[]): PoweredMean {
  const rows = sample.flatMap(({ labelled }) => labelled);
  const [judge, people] = [rows.map((row) => row.judge), rows.map((row) => row.people)];
  const { count } = judged.moments;
  const unlabelled = count - rows.length;
  const judgeMean = meanOf(judged.moments) ?? 0;
  const judgeSpread = spreadOf(judged);
  const best = (covariance(people, judge) * unlabelled) / (count * judgeSpread);
  const weight = judgeSpread > 1e-12 ? Math.min(1, Math.max(0, best)) : 0;

  const restMean = unlabelled > 0 ? (count * judgeMean - sum(judge)) / unlabelled : 0;
  const share = unlabelled > 0 ? weight / unlabelled : 0;
  const { squares, products, countSquares } = judged.moments;
  const excess = (values: readonly number[]) => sum(values) - restMean * values.length;
  const allSquares =
    Number(squares) - 2 * restMean * Number(products) + restMean ** 2 * countSquares;
  const othersSquares =
    allSquares -
    sum(
      sample.map(
        ({ labelled, rest }) => (excess(labelled.map((row) => row.judge)) + excess(rest)) ** 2,
      ),
    );

  // Each case's part in the estimate's error.
  const varianceWith = (w: number, restShare: number) => {
    const correction = mean(people) - w * mean(judge);
    const parts = sample.map(
      ({ labelled, rest }) =>
        sum(labelled.map((row) => row.people - w * row.judge - correction)) / rows.length +
        restShare * excess(rest),
    );
    const own = (sum(parts.map((part) => part ** 2)) * sample.length) / (sample.length - 1);
    return own + restShare ** 2 * Math.max(0, othersSquares);
  };
  return {
    estimate: mean(people) + weight * (restMean - mean(judge)),
    variance: varianceWith(weight, share),
    weight,
    labelled: rows.length,
    people: {
      mean: mean(people),
      spread: covariance(people, people),
      variance: varianceWith(0, 0),
    },
  };
}

/**
 * How many more labels would bring a variance to a quarter. Null if even all of them would not,
 * because the cases are themselves a sample.
 */
export function labelsToHalve(
  judged: Judged,
  { labelled, people }: PoweredMean,
  variance: number,
): number | null {
  const { count, cases } = judged.moments;
  // People's labels of one case's trials are taken to agree as far as the judge's scores do.
  const effective = spreadOf(judged) / (varianceOfMean(judged.moments) ?? 0) || cases;
  const floor = people.spread / Math.min(count, Math.max(cases, effective));
  if (labelled === count || variance / 4 <= floor) return null;
  const perLabel = (variance - floor) / (1 / labelled - 1 / count);
  return Math.ceil(1 / (1 / count + (variance / 4 - floor) / perLabel)) - labelled;
}
