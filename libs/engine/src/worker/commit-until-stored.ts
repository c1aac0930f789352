import {
  type RunState,
  readRunControls,
  retryWhileTransient,
  type ScorecardRow,
} from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { changeRun } from "../scorecards/change-run.ts";
import type { Batch } from "./batch.ts";
import { commitBatch } from "./commit-batch.ts";

/** Tries soon come a second apart, so a fault shows after two seconds and then twice a minute. */
const firstReport = 6;
const reportEvery = 30;

/**
 * Repeats a commit whose failure may pass, and keeps its results in memory meanwhile. If the
 * database answers and still refuses them, the run pauses, so that whoever waits for it learns why.
 */
export function commitUntilStored(
  engine: Engine,
  scorecard: ScorecardRow,
  batch: Batch,
  stopping: AbortSignal,
): Promise<RunState | undefined> {
  let failures = 0;
  let refusals = 0;
  return retryWhileTransient(
    stopping,
    () => commitBatch(engine, scorecard, batch),
    async (err) => {
      if (failures++ % reportEvery === firstReport - 1) {
        const fields = { err, scorecard: scorecard.id, results: batch.size, failures };
        engine.config.log.error(fields, "Results cannot be stored yet, and are kept in memory");
      }
      const answers = await readRunControls(engine.db, scorecard).catch(() => undefined);
      refusals = answers ? refusals + 1 : 0;
      if (refusals < firstReport || answers?.status === "PAUSED") return;
      await changeRun(engine, scorecard, (run) => {
        run.status = "PAUSED";
        run.statusReason = `The database refuses to store results: ${err.message}. Mend that, then resume.`;
      }).catch(() => {});
    },
  );
}
