import { reclaim } from "@scorecast/core";
import {
  type ActiveRun,
  activeRuns,
  dropWaitingJobs,
  freeOwnerlessJobs,
  listWorkers,
  removeWorkers,
  silentWorkers,
} from "@scorecast/store";
import { type Engine, workerTimeoutMs } from "../engine.ts";
import { changeRun, waitingReason } from "../scorecards/change-run.ts";

/** For a run whose only worker is gone. It never spends money again unasked. */
async function pauseOrphan(engine: Engine, orphan: ActiveRun, crashed = true): Promise<void> {
  await changeRun(engine, orphan, async (run, tx) => {
    // Another command may have resumed it in the meantime.
    if (run.soleWorkerId !== orphan.soleWorkerId) return;
    reclaim(run.work, crashed);
    await dropWaitingJobs(tx, run);
    if (run.status !== "PAUSED")
      run.work.pausing ??= "It was interrupted. Resume goes on where it stopped.";
  });
}

export async function pauseRunsOf(engine: Engine, soleWorkerId: string): Promise<void> {
  for (const run of await activeRuns(engine.db))
    if (run.soleWorkerId === soleWorkerId) await pauseOrphan(engine, run, false);
}

/** For the process that has just become the embedded database's owner: all earlier ones are dead. */
export async function recoverEmbedded(engine: Engine): Promise<void> {
  await removeWorkers(
    engine.db,
    (await listWorkers(engine.db)).map(({ id }) => id),
  );
  for (const run of await activeRuns(engine.db)) await pauseOrphan(engine, run);
}

/** Frees the work of dead workers, and has runs that no worker serves say so. Any process may do it. */
export async function superviseRuns(engine: Engine): Promise<void> {
  const timeoutMs = workerTimeoutMs(engine);
  const silent = await silentWorkers(engine.db, timeoutMs);
  if (silent.length > 0)
    engine.config.log.warn({ workers: silent }, "Freeing the jobs of silent workers");
  await removeWorkers(engine.db, silent);
  await freeOwnerlessJobs(engine.db, timeoutMs);

  const workers = await listWorkers(engine.db);
  for (const active of await activeRuns(engine.db)) {
    const workerGone =
      active.soleWorkerId !== null &&
      !workers.some(({ soleWorkerId }) => soleWorkerId === active.soleWorkerId);
    if (workerGone && active.idleMs > timeoutMs) await pauseOrphan(engine, active);
    const reason = waitingReason(active, workers);
    if (active.paused || reason === active.statusReason) continue;
    await changeRun(engine, active, (run) => {
      if (run.status !== "PAUSED") run.statusReason = reason;
    });
  }
}
