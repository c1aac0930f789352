import { findScorecard, type Job } from "@scorecast/store";
import { LiveRun, type WorkerContext } from "./live-run.ts";
import { patiently } from "./patiently.ts";
import { runJob } from "./run-job.ts";

/** The scorecards that this worker has jobs of. */
export class LiveRuns {
  readonly #runs = new Map<string, LiveRun>();
  readonly #loading = new Map<string, Promise<LiveRun | undefined>>();

  constructor(private readonly worker: WorkerContext) {}

  async run(job: Job, again: boolean): Promise<void> {
    const run = this.#runs.get(job.id) ?? (await this.#load(job));
    if (!run) return;
    run.jobs += 1;
    try {
      await runJob(run, job, again);
    } finally {
      run.jobs -= 1;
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

  abortAll(): void {
    for (const run of this.#runs.values()) run.abort();
  }

  /** A run's first jobs arrive together, and share one read. */
  #load({ workspaceId, id }: Job): Promise<LiveRun | undefined> {
    const { engine, stopping } = this.worker;
    const loading =
      this.#loading.get(id) ??
      patiently(stopping, () => findScorecard(engine.db, workspaceId, id))
        .then((scorecard) => {
          if (scorecard) this.#runs.set(id, new LiveRun(this.worker, scorecard));
          return this.#runs.get(id);
        })
        .finally(() => this.#loading.delete(id));
    this.#loading.set(id, loading);
    return loading;
  }
}
