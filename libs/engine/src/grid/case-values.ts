import { caseMean, type Measure } from "@scorecast/core";
import { type ScorecardRow, settledValues } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { Recent } from "../recent.ts";

/** One number for each trial, by its ordinal. */
interface TrialValues {
  /** The last change that was read. */
  seq: number;
  settled: Uint8Array;
  /** NaN where it is unmeasured. */
  values: Float64Array;
  labels: Int32Array;
}

/** Undefined while none of the case's trials has settled. The mean is null if none was measured. */
export type CaseValue = { mean: number | null; labels: number } | undefined;

const changesPerRead = 20_000;
// A settled trial never changes, so a grid that follows its runs reads each result once.
const recent = new Recent<TrialValues>(16);

/** Gives each case's value by its place in the dataset. */
export async function caseValues(
  { db }: Engine,
  scorecard: ScorecardRow,
  { metric, kind }: Measure,
): Promise<(place: number) => CaseValue> {
  const { id, total, seq, plan } = scorecard;
  const measure = { metric, byPass: kind === "PASS_FAIL" };
  const key = JSON.stringify([id, measure]);
  const { settled, values, labels } = await recent.update(key, async (kept) => {
    const read = (await kept) ?? {
      seq: 0,
      settled: new Uint8Array(total),
      values: new Float64Array(total).fill(Number.NaN),
      labels: new Int32Array(total),
    };
    while (read.seq < seq) {
      const range = { after: read.seq, upTo: Math.min(seq, read.seq + changesPerRead) };
      for (const [ordinal, value, label] of await settledValues(db, scorecard, measure, range)) {
        read.settled[ordinal] = 1;
        read.values[ordinal] = value ?? Number.NaN;
        read.labels[ordinal] = label ?? 0;
      }
      read.seq = range.upTo;
    }
    return read;
  });

  return (place) => {
    const measured: number[] = [];
    let [any, sum] = [false, 0];
    for (let ordinal = place * plan.trials; ordinal < (place + 1) * plan.trials; ordinal++) {
      const value = values[ordinal] ?? Number.NaN;
      any ||= settled[ordinal] === 1;
      sum += labels[ordinal] ?? 0;
      if (!Number.isNaN(value)) measured.push(value);
    }
    return any ? { mean: caseMean(measured), labels: sum / (measured.length || 1) } : undefined;
  };
}
