import { EventEmitter } from "node:events";
import { Logger, runTaskList, type WorkerEvents } from "graphile-worker";
import type { Database } from "../open-database.ts";
import { claimedJobsReturner, retryingPool } from "./graphile-internals.ts";
import type { Job } from "./jobs.ts";

export interface PoolOptions {
  task: string;
  slots: number;
  /** How many jobs to claim at a time. They stay locked until a slot is free. */
  claim: number;
  /** `redelivered` is true when an earlier attempt at the job never ended. */
  run(job: Job, redelivered: boolean): Promise<void>;
  warn(message: string): void;
}

export interface Pool {
  id: string;
  runningJobIds(): string[];
  /** Takes no more jobs, and resolves when the running ones have ended. */
  stop(): Promise<void>;
}

export function runPool(db: Database, options: PoolOptions): Pool {
  const running = new Set<string>();
  const stopping = new AbortController();
  const events = new EventEmitter() as WorkerEvents;
  const returnClaimedJobs = claimedJobsReturner(events);

  // A pool keeps one connection to itself, to listen on.
  db.queuePool.options.max += 1;
  const pool = runTaskList(
    {
      events,
      concurrency: options.slots,
      noHandleSignals: true,
      logger: new Logger(() => (level, message) => {
        // Its warnings are advice, such as against the small claims that are meant here.
        if (level === "error") options.warn(message);
      }),
      preset: {
        worker: {
          preparedStatements: false,
          pollInterval: 500,
          // With these two, idle slots do not poll and finished jobs are deleted together.
          localQueue: { size: options.claim, ttl: 1000 },
          completeJobBatchDelay: 50,
          failJobBatchDelay: 50,
        },
      },
    },
    {
      async [options.task](payload, { job }) {
        running.add(job.id);
        try {
          await options.run(payload as Job, job.attempts > 1);
        } finally {
          running.delete(job.id);
        }
      },
    },
    retryingPool(db.queuePool, stopping.signal, options.warn),
  );
  return {
    id: pool.id,
    runningJobIds: () => [...running],
    async stop() {
      stopping.abort();
      returnClaimedJobs();
      await pool.gracefulShutdown();
      await pool.promise;
      db.queuePool.options.max -= 1;
    },
  };
}
