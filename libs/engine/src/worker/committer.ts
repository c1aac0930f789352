import { Batch } from "./batch.ts";

const leastDelayMs = 50;
const longestDelayMs = 200;
const floodSize = 50;
const maxUncommitted = 500;

interface Pending {
  batch: Batch;
  waiters: { resolve(): void; reject(error: unknown): void }[];
}

/** Gathers a worker's finished steps per run, and commits them together, one commit at a time. */
export class Committer<Run> {
  readonly #pending = new Map<Run, Pending>();
  readonly #commit: (run: Run, batch: Batch) => Promise<void>;
  #timer: NodeJS.Timeout | undefined;
  #committing: { run: Run; batch: Batch } | undefined;
  #due = false;
  #delayMs = leastDelayMs;

  constructor(commit: (run: Run, batch: Batch) => Promise<void>) {
    this.#commit = commit;
  }

  /** The batch to add to. It is committed soon, without being asked. */
  batch(run: Run): Batch {
    return this.#pendingOf(run).batch;
  }

  /** Commits the run's batch at once, for a job that cannot go on before it is stored. */
  flush(run: Run): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#pendingOf(run).waiters.push({ resolve, reject });
      this.#start();
    });
  }

  /** True while jobs should wait for a commit before they make more results. */
  get full(): boolean {
    let results = this.#committing?.batch.size ?? 0;
    for (const { batch } of this.#pending.values()) results += batch.size;
    return results >= maxUncommitted;
  }

  isCommitting(run: Run): boolean {
    return this.#committing?.run === run;
  }

  #pendingOf(run: Run): Pending {
    let pending = this.#pending.get(run);
    if (!pending) {
      pending = { batch: new Batch(), waiters: [] };
      this.#pending.set(run, pending);
      this.#timer ??= setTimeout(() => this.#start(), this.#delayMs);
    }
    return pending;
  }

  #start(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#due) return;
    this.#due = true;
    // Jobs that end in the same turn of the event loop share the commit.
    if (!this.#committing) setImmediate(() => void this.#drain());
  }

  async #drain(): Promise<void> {
    while (this.#due) {
      this.#due = false;
      for (const run of [...this.#pending.keys()]) {
        const { batch, waiters } = this.#pendingOf(run);
        this.#pending.delete(run);
        this.#committing = { run, batch };
        const started = performance.now();
        try {
          await this.#commit(run, batch);
          // Much of a commit's cost is fixed, so a flood of results is better served by fewer.
          const patience = batch.size >= floodSize ? 4 * (performance.now() - started) : 0;
          this.#delayMs = Math.min(longestDelayMs, Math.max(leastDelayMs, patience));
          for (const { resolve } of waiters) resolve();
        } catch (error) {
          for (const { reject } of waiters) reject(error);
        }
      }
    }
    this.#committing = undefined;
  }
}
