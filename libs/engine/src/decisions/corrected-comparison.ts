import {
  addCase,
  type CorrectedDifference,
  correctDifference,
  emptyMoments,
  leastSampledCases,
  meanOf,
  type SampledCase,
  sum,
} from "@scorecast/core";
import type { Engine } from "../engine.ts";
import { labelMetrics } from "../labels/label-metrics.ts";
import type { Comparison } from "../scorecards/comparison.ts";
import { pairPages } from "../scorecards/pairing.ts";
import { type Correction, correctionOf, passOf, sampledMetrics } from "./correction.ts";

/** The difference in a metric's pass rate that people would have found, or why there is none. */
export interface DifferenceCorrection {
  metric: string;
  /** The metric's own difference over the same pairs. Null with `corrected`. */
  judged: number | null;
  corrected: CorrectedDifference | null;
  reason: string | null;
  warnings: string[];
}

/** For each metric of both sides for which a random sample has been begun. */
export async function correctComparison(
  engine: Engine,
  { basis }: Comparison,
): Promise<DifferenceCorrection[]> {
  const { baseline, candidate } = basis;
  const sampled = new Set([
    ...(await sampledMetrics(engine, baseline)),
    ...(await sampledMetrics(engine, candidate)),
  ]);
  const inBoth = (metric: string) =>
    [baseline, candidate].every((side) => labelMetrics(side).some((m) => m.metric === metric));
  const corrections: DifferenceCorrection[] = [];
  for (const metric of [...sampled].filter(inBoth)) {
    const before = await correctionOf(engine, baseline, metric);
    const after = await correctionOf(engine, candidate, metric);
    const sides = Object.entries({ Baseline: before, Candidate: after });
    const reasons = sides.flatMap(([side, { reason }]) => (reason ? `${side}: ${reason}` : []));
    corrections.push({
      metric,
      warnings: sides.flatMap(([side, { warnings }]) => warnings.map((text) => `${side}: ${text}`)),
      ...(reasons.length > 0
        ? refusal(reasons.join(" "))
        : await correctPairs(basis, before, after)),
    });
  }
  return corrections;
}

const refusal = (reason: string) => ({ judged: null, corrected: null, reason });

/** A pair is the same trial of the same case. It is in the sample if it is in that of both sides. */
async function correctPairs(
  { pairing }: Comparison["basis"],
  before: Correction,
  after: Correction,
) {
  const { metric } = before;
  const labelsOf = ({ sample }: Correction) =>
    new Map(sample.map(({ caseOrdinal, trial, people }) => [`${caseOrdinal} ${trial}`, people]));
  const [labelsBefore, labelsAfter] = [labelsOf(before), labelsOf(after)];
  const judged = { moments: emptyMoments(), squares: 0 };
  const sample: SampledCase[] = [];
  for await (const page of pairPages(pairing))
    for (const { places, trials } of page) {
      const pairs = trials[1].flatMap((now, trial) => {
        const was = trials[0][trial];
        const judge = change(was && passOf(was, metric), passOf(now, metric));
        const people = change(
          labelsBefore.get(`${places[0]} ${trial}`),
          labelsAfter.get(`${places[1]} ${trial}`),
        );
        return judge === null ? [] : { judge, people };
      });
      const values = pairs.map(({ judge }) => judge);
      addCase(judged.moments, values);
      judged.squares += sum(values.map(Math.abs));
      const labelled = pairs.flatMap(({ judge, people }) =>
        people === null ? [] : { judge, people },
      );
      const rest = pairs.flatMap(({ judge, people }) => (people === null ? judge : []));
      if (labelled.length > 0) sample.push({ labelled, rest });
    }
  if (sample.length < leastSampledCases)
    return refusal(
      `A corrected difference needs ${leastSampledCases} random cases that are labelled on both sides, and has ${sample.length}. Label more of the review page's random sample on each.`,
    );
  return {
    judged: meanOf(judged.moments),
    corrected: correctDifference(judged, sample),
    reason: null,
  };
}

const change = (was: number | undefined, now: number | undefined) =>
  was === undefined || now === undefined ? null : now - was;
