import { setMaxListeners } from "node:events";
import { getHeapStatistics } from "node:v8";
import { jobsPerSlot, Turns } from "@scorecast/core";
import {
  announceRuntime,
  freeStrayJobs,
  heartbeat,
  removeWorkers,
  runPool,
  taskName,
} from "@scorecast/store";
import pLimit from "p-limit";
import { type Engine, workerTimeoutMs } from "../engine.ts";
import { controlTopic } from "../scorecards/change-run.ts";
import { type CodeTrust, machineOf } from "../steps/run-tools.ts";
import type { WorkerContext } from "./live-run.ts";
import { LiveRuns } from "./live-runs.ts";
import { pauseRunsOf } from "./recovery.ts";
import { repeat } from "./repeat.ts";

export interface WorkerOptions extends CodeTrust {
  runtime: string;
  slots: number;
  /** How much of large cases it may hold. Parsed and put into prompts, they take several times that. */
  caseBytes?: number;
  /** Starts further work beside its jobs, and answers with the way to stop that. */
  alongside?: ((worker: WorkerContext, id: string) => () => Promise<void>) | undefined;
}

export interface Worker {
  id: string;
  /** Starts nothing new, gives what is in flight `drainMs` to finish, and hands the rest back. */
  stop(drainMs?: number): Promise<void>;
}

export async function startWorker(engine: Engine, options: WorkerOptions): Promise<Worker> {
  const { db, config } = engine;
  const {
    runtime,
    slots,
    caseBytes = Math.floor(getHeapStatistics().heap_size_limit / 12),
  } = options;
  const soleWorkerId = (runtime === "default" && config.soleWorkerId) || null;
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);

  const context: WorkerContext = {
    engine,
    runtime,
    machine: machineOf(engine, options),
    slots: pLimit(slots),
    memory: new Turns(caseBytes, Math.floor(caseBytes * 0.8)),
    suspects: pLimit(1),
    stopping: stopping.signal,
    trustedUntil: performance.now() + workerTimeoutMs(engine),
  };
  const runs = new LiveRuns(context);
  const unlisten = db.notifications.on(controlTopic, (id) => void runs.refresh(id));

  await announceRuntime(db, runtime);
  const pool = runPool(db, {
    task: taskName(runtime, soleWorkerId),
    slots: soleWorkerId ? slots * jobsPerSlot : slots,
    // Jobs claimed ahead are kept from other workers, which a run's only worker need not mind.
    claim: soleWorkerId ? slots * jobsPerSlot : Math.ceil(slots / 8),
    run: (job, redelivered) => runs.run(job, redelivered),
    warn: (message) => config.log.warn({}, message),
  });
  async function beat(): Promise<void> {
    const sent = performance.now();
    await heartbeat(db, { id: pool.id, runtime, soleWorkerId, slots });
    // After a freeze, it learns which tickets are still its own before it makes another call.
    if (performance.now() > context.trustedUntil) await runs.refresh(null);
    context.trustedUntil = sent + workerTimeoutMs(engine);
  }
  await beat();
  const stopBeating = repeat(engine, workerTimeoutMs(engine) / 5, async () => {
    runs.forgetIdle();
    await beat();
    await freeStrayJobs(db, pool.id, pool.runningJobIds(), workerTimeoutMs(engine));
  });

  const stopAlongside = options.alongside?.(context, pool.id);

  return {
    id: pool.id,
    async stop(drainMs = soleWorkerId ? 2000 : 20_000) {
      runs.shutDown("drain");
      config.log.info({ worker: pool.id, jobs: pool.runningJobIds().length }, "Worker draining");
      const deadline = setTimeout(() => {
        stopping.abort();
        runs.shutDown("abort");
      }, drainMs);
      await Promise.all([pool.stop(), stopAlongside?.()]);
      clearTimeout(deadline);
      unlisten();
      await stopBeating();
      await removeWorkers(db, [pool.id]);
      if (soleWorkerId) await pauseRunsOf(engine, soleWorkerId);
      config.log.info({ worker: pool.id, drained: !stopping.signal.aborted }, "Worker stopped");
    },
  };
}
