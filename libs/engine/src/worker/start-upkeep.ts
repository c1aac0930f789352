import {
  deleteRepliesOlderThan,
  deleteScorecardRows,
  deleteTracesOlderThan,
  expiredScorecards,
  sweepUploads,
} from "@scorecast/store";
import { type Engine, workerTimeoutMs } from "../engine.ts";
import { superviseRuns } from "./recovery.ts";
import { repeat } from "./repeat.ts";

const sweepEveryMs = 10 * 60_000;

/** Every process runs this. Returns the way to stop it. */
export function startUpkeep(engine: Engine): () => Promise<void> {
  const stops = [
    repeat(engine, Math.min(2000, workerTimeoutMs(engine) / 5), () => superviseRuns(engine)),
    repeat(engine, sweepEveryMs, () => sweep(engine)),
  ];
  return async () => void (await Promise.all(stops.map((stop) => stop())));
}

/** Applies the retention time, and drops uploads that nothing refers to. */
export async function sweep({ db, config }: Engine): Promise<void> {
  const days = config.retentionDays;
  if (days !== undefined) {
    for (
      let expired = await expiredScorecards(db, days);
      expired.length > 0;
      expired = await expiredScorecards(db, days)
    ) {
      for (const key of expired) await deleteScorecardRows(db, key);
    }
    await deleteRepliesOlderThan(db, days);
    await deleteTracesOlderThan(db, days);
  }
  await sweepUploads(db);
}
