import {
  deleteRepliesOlderThan,
  deleteTracesOlderThan,
  expiredScorecards,
  type ScorecardKey,
  sweepUploads,
} from "@scorecast/store";
import { operatorActor } from "../access/actor.ts";
import { type Engine, workerTimeoutMs } from "../engine.ts";
import { removeScorecard } from "../scorecards/remove-scorecard.ts";
import { refreshSummaries } from "../traces/trace-summaries.ts";
import { superviseRuns } from "./recovery.ts";
import { repeat } from "./repeat.ts";

const quietMs = 10_000;
const sweepEveryMs = 10 * 60_000;

/** Every process runs this. Returns the way to stop it. */
export function startUpkeep(engine: Engine): () => Promise<void> {
  const stops = [
    repeat(engine, Math.min(2000, workerTimeoutMs(engine) / 5), () => superviseRuns(engine)),
    repeat(engine, quietMs, (stopped) => refreshSummaries(engine.db, { quietMs }, stopped)),
    // At once too: on a laptop, few processes live for ten minutes.
    repeat(engine, sweepEveryMs, (stopped) => sweep(engine, stopped), 0),
  ];
  return async () => void (await Promise.all(stops.map((stop) => stop())));
}

/** Applies the retention time, and drops uploads that nothing refers to. */
export async function sweep(engine: Engine, stopped?: AbortSignal): Promise<void> {
  const { db, config } = engine;
  const days = config.retentionDays;
  if (days !== undefined) {
    await deleteExpiredScorecards(engine, days, stopped);
    await deleteRepliesOlderThan(db, days);
    await deleteTracesOlderThan(db, days, stopped);
  }
  await sweepUploads(db, stopped);
}

async function deleteExpiredScorecards(
  engine: Engine,
  days: number,
  stopped?: AbortSignal,
): Promise<void> {
  const { db, config } = engine;
  let expired: ScorecardKey[];
  do {
    expired = await expiredScorecards(db, days);
    for (const key of expired) {
      const actor = { ...operatorActor, name: "retention", workspaceId: key.workspaceId };
      await removeScorecard(engine, actor, key);
      const fields = { workspace: key.workspaceId, scorecard: key.id };
      config.log.info(fields, "Deleted a scorecard past the retention time");
      if (stopped?.aborted) return;
    }
  } while (expired.length > 0);
}
