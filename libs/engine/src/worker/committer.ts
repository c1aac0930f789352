import { Batch } from "./batch.ts";

const leastDelayMs = 50;
const longestDelayMs = 200;
const floodSize = 50;
const maxUncommitted = 500;
/** A batch is closed at this size, however many steps finish while the database is busy. */
const batchBytes = 8 * 1024 * 1024;

interface Pending {
  batch: Batch;
  waiters: { resolve(): void; reject(error: unknown): void }[];
}

/** Gathers a run's finished steps into batches, and commits one batch at a time, in order. */
export class Committer {
  readonly #waiting: Pending[] = [];
  #committing: Batch | undefined;
  #timer: NodeJS.Timeout | undefined;
  #due = false;
  #delayMs = leastDelayMs;

  constructor(private readonly commit: (batch: Batch) => Promise<void>) {}

  /** The batch to add to. It is committed soon, without being asked. */
  get batch(): Batch {
    return this.#open().batch;
  }

  get busy(): boolean {
    return this.#committing !== undefined;
  }

  /** True while jobs should wait for a commit before they make more results. */
  get full(): boolean {
    const [next, more] = this.#waiting;
    const results = (this.#committing?.size ?? 0) + (next?.batch.size ?? 0);
    return more !== undefined || results >= maxUncommitted;
  }

  /** Commits at once, for a job that cannot go on before its steps are stored. */
  flush(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#open().waiters.push({ resolve, reject });
      this.#start();
    });
  }

  #open(): Pending {
    let last = this.#waiting.at(-1);
    if (!last || last.batch.bytes >= batchBytes) {
      last = { batch: new Batch(), waiters: [] };
      this.#waiting.push(last);
      this.#timer ??= setTimeout(() => this.#start(), this.#delayMs);
    }
    return last;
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
      const next = this.#waiting.shift();
      this.#due = this.#waiting.length > 0;
      if (!next) break;
      const { batch, waiters } = next;
      this.#committing = batch;
      const started = performance.now();
      try {
        await this.commit(batch);
        // Much of a commit's cost is fixed, so a flood of results is better served by fewer.
        const delayMs = batch.size >= floodSize ? 4 * (performance.now() - started) : 0;
        this.#delayMs = Math.min(longestDelayMs, Math.max(leastDelayMs, delayMs));
        for (const { resolve } of waiters) resolve();
      } catch (error) {
        for (const { reject } of waiters) reject(error);
      }
    }
    this.#committing = undefined;
  }
}
