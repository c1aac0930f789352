import { findScorecard, type Job, retryWhileTransient } from "@scorecast/store";
import { LiveRun, type WorkerContext } from "./live-run.ts";
import { runJob } from "./run-job.ts";

/** The scorecards that this worker has jobs of. */
export class LiveRuns {
  readonly #runs = new Map<string, LiveRun>();
  readonly #loading = new Map<string, Promise<LiveRun | undefined>>();
  #shutdown: "drain" | "abort" | undefined;

  constructor(private readonly worker: WorkerContext) {}

  async run(job: Job, redelivered: boolean): Promise<void> {
    const run = this.#runs.get(job.id) ?? (await this.#load(job));
    if (!run) return;
    if (this.#shutdown) run.move(this.#shutdown);
    run.jobs += 1;
    try {
      await runJob(run, job, redelivered);
    } finally {
      run.jobs -= 1;
      run.calling.delete(job.ticket);
    }
  }

  /** Null stands for all of them. */
  async refresh(id: string | null): Promise<void> {
    const runs = [...this.#runs.values()].filter((run) => id === null || id === run.scorecard.id);
    await Promise.all(runs.map((run) => run.refresh())).catch((err: unknown) =>
      this.worker.engine.config.log.warn({ err }, "A run could not be read"),
    );
  }

  forgetIdle(): void {
    for (const [id, run] of this.#runs) if (run.jobs === 0) this.#runs.delete(id);
  }

  shutDown(step: "drain" | "abort"): void {
    this.#shutdown = step;
    for (const run of this.#runs.values()) run.move(step);
  }

  /** A run's first jobs arrive together, and share one read. */
  #load({ workspaceId, id }: Job): Promise<LiveRun | undefined> {
    const { engine, stopping } = this.worker;
    const loading =
      this.#loading.get(id) ??
      retryWhileTransient(stopping, () => findScorecard(engine.db, workspaceId, id))
        .then((scorecard) => {
          if (scorecard) this.#runs.set(id, new LiveRun(this.worker, scorecard));
          return this.#runs.get(id);
        })
        .finally(() => this.#loading.delete(id));
    this.#loading.set(id, loading);
    return loading;
  }
}
