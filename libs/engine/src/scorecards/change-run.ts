import { fairWindow, hasEnded, liveJobs, stopsEarly, topUp } from "@scorecast/core";
import {
  type Db,
  dropWaitingJobs,
  enqueue,
  limitIdleTime,
  lockRun,
  notify,
  type RunState,
  type ScorecardKey,
  saveRun,
  taskName,
  type WorkerRow,
} from "@scorecast/store";
import { type Engine, workerTimeoutMs } from "../engine.ts";
import { emitStatus } from "./emit-status.ts";
import { budgetSpent, spentUsd } from "./usage.ts";

/** Any change to a scorecard, for the feed. The subject is `<workspace> <id>`. */
export const changeTopic = "scorecard";
/** A change that bears on whether calls may be made, for workers. The subject is the id. */
export const controlTopic = "control";

export function announceChange(db: Db, key: ScorecardKey): Promise<void> {
  return notify(db, changeTopic, `${key.workspaceId} ${key.id}`);
}

/**
 * The one way in which a scorecard changes. Under its row lock, `change` edits the state; then the
 * status follows, the window of jobs is topped up, and the change is numbered and announced.
 * A finished scorecard never changes: `change` is not called for one, and `applied` is false.
 */
export function changeRun(
  engine: Engine,
  key: ScorecardKey,
  change: (run: RunState, tx: Db) => void | Promise<void>,
): Promise<{ run: RunState | undefined; applied: boolean }> {
  return engine.db.transaction(async (tx) => {
    if (!engine.config.embedded) await limitIdleTime(tx, workerTimeoutMs(engine));
    const run = await lockRun(tx, key);
    if (!run || hasEnded(run)) return { run, applied: false };

    const controlsBefore = controls(run);
    const wasPaused = run.status === "PAUSED";
    await change(run, tx);
    settleStatus(run);
    run.seq += 1;

    if (hasEnded(run)) await dropWaitingJobs(tx, run);
    else if (run.status !== "PAUSED" && !run.work.pausing) await issueJobs(tx, run);
    await saveRun(tx, run);
    if (hasEnded(run) || (run.status === "PAUSED" && !wasPaused)) await emitStatus(tx, run);
    await announceChange(tx, run);
    if (controls(run) !== controlsBefore) await notify(tx, controlTopic, run.id);
    return { run, applied: true };
  });
}

function controls({ status, work, soleWorkerId, budgetUsd, usage }: RunState): string {
  const phase = status === "QUEUED" ? "RUNNING" : status;
  return [
    phase,
    work.pausing,
    soleWorkerId,
    budgetUsd,
    budgetSpent(budgetUsd, spentUsd(usage)),
  ].join();
}

function settleStatus(run: RunState): void {
  if (hasEnded(run)) return;
  const last = stopsEarly(run.tally) ? run.work.until : run.total;
  if (run.settled === last && !run.open) {
    run.status = "COMPLETED";
    run.statusReason = null;
  } else if (run.work.pausing && liveJobs(run.work) === 0) {
    // Only now, so that whoever sees the pause also sees what the calls in flight brought.
    run.status = "PAUSED";
    run.statusReason = run.work.pausing;
    run.work.pausing = undefined;
  }
  if (run.status !== "RUNNING") run.work.waiting = run.work.inOutage = undefined;
}

/** The runtimes on which a run's unsettled cases have their next step. */
function runtimesNeeded({ work, runtime }: Pick<RunState, "work" | "runtime">): string[] {
  const ranges = [...Object.values(work.tickets), ...work.unclaimed];
  return [...new Set(ranges.map((range) => range.runtime ?? runtime))];
}

function issueJobs(tx: Db, run: RunState): Promise<void> {
  const needed = runtimesNeeded(run);
  let slots = 0;
  for (const [runtime, count] of Object.entries(run.slots))
    if (needed.includes(runtime)) slots += count;
  const soleWorker = Boolean(run.soleWorkerId) && run.runtime === "default";
  const issued = run.work.inOutage
    ? topUp(run.work, 1)
    : topUp(run.work, fairWindow(run.concurrency, { ...run.demand, slots }), soleWorker);
  return enqueue(
    tx,
    issued.map(({ ticket, range }) => ({
      task: taskName(range.runtime ?? run.runtime, run.soleWorkerId),
      job: { workspaceId: run.workspaceId, id: run.id, ticket, range },
    })),
  );
}

export function waitingReason(
  run: Pick<RunState, "work" | "runtime" | "soleWorkerId">,
  workers: readonly WorkerRow[],
): string | null {
  const unserved = runtimesNeeded(run)
    .filter((runtime) => !(run.soleWorkerId && runtime === "default"))
    .find(
      (runtime) => !workers.some((worker) => worker.runtime === runtime && !worker.soleWorkerId),
    );
  if (unserved === undefined) return run.work.waiting ?? null;
  return `Waiting for a worker on the runtime "${unserved}". Start one with: scorecast worker --runtime ${unserved}`;
}
