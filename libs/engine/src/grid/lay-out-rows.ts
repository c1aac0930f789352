import { casesIn } from "@scorecast/core";
import type { ScorecardRow } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { Recent } from "../recent.ts";
import { storedSource } from "../scorecards/case-source.ts";
import { pairSources } from "../scorecards/pairing.ts";

/** Which case of each dataset stands in each row of a grid. */
export interface RowLayout {
  rows: number;
  /** By a dataset's upload: for each row, the place of its case there, or -1. */
  places: Map<string, Int32Array>;
}

export const sizeOf = ({ total, plan }: ScorecardRow) => casesIn(total, plan.trials);

const recent = new Recent<RowLayout>(4);

/** The first run's cases in order, and then those that only others have. Pairs as a comparison does. */
export function layOutRows(engine: Engine, runs: readonly ScorecardRow[]): Promise<RowLayout> {
  const largest = new Map<string, ScorecardRow>();
  for (const run of runs)
    if (sizeOf(run) >= sizeOf(largest.get(run.casesUploadId) ?? run))
      largest.set(run.casesUploadId, run);
  const key = [...largest].map(([upload, run]) => `${upload} ${sizeOf(run)}`).join();
  return recent.get(key, () => layOut(engine, [...largest.values()]));
}

async function layOut(engine: Engine, runs: ScorecardRow[]): Promise<RowLayout> {
  // A case has its row before it has a result.
  const sourceOf = (run: ScorecardRow) => storedSource(engine, { ...run, settled: run.total });
  const placed: { run: ScorecardRow; rowOf: Int32Array }[] = [];
  let rows = 0;
  for (const run of runs) {
    const rowOf = new Int32Array(sizeOf(run)).fill(-1);
    const used = new Uint8Array(rows);
    for (const earlier of placed) {
      if (!rowOf.includes(-1)) break;
      const { partners } = await pairSources(sourceOf(earlier.run), sourceOf(run));
      for (const [place, partner] of partners.entries()) {
        const row = earlier.rowOf[partner];
        if (row === undefined || used[row] || rowOf[place] !== -1) continue;
        rowOf[place] = row;
        used[row] = 1;
      }
    }
    for (const [place, row] of rowOf.entries()) if (row < 0) rowOf[place] = rows++;
    placed.push({ run, rowOf });
  }

  const places = placed.map(({ run, rowOf }): [string, Int32Array] => {
    const placeOf = new Int32Array(rows).fill(-1);
    for (const [place, row] of rowOf.entries()) placeOf[row] = place;
    return [run.casesUploadId, placeOf];
  });
  return { rows, places: new Map(places) };
}
