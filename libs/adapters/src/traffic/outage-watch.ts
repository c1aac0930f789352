const failuresInARow = 5;

export interface Outage {
  /** What the provider said when it began. */
  reason: string;
  since: number;
  /** The number of the attempt that showed it. Only an answer to a later one ends it. */
  attempt: number;
  failedProbes: number;
  /** When the next probe may go. Never, while one is in flight. */
  probeAt: number;
}

/**
 * Tells an outage from scattered failures. It goes by the order in which attempts were sent, not
 * that of their replies: failures come back at once and answers take seconds, so by arrival a flaky
 * provider would look dead, and one that has just died would look alive.
 */
export class OutageWatch {
  outage: Outage | undefined;
  #lastAnswered = 0;
  /** Attempts that failed, and were sent after the last one that was answered. */
  readonly #failed = new Set<number>();

  get everAnswered(): boolean {
    return this.#lastAnswered > 0;
  }

  answered(attempt: number): void {
    this.#lastAnswered = Math.max(this.#lastAnswered, attempt);
    for (const failed of this.#failed) if (failed < attempt) this.#failed.delete(failed);
    if (this.outage && attempt > this.outage.attempt) this.outage = undefined;
  }

  /** One time-out is enough: a whole time limit has passed with no later call answered. */
  failed(attempt: number, reason: string, timedOut: boolean, now: number): void {
    if (this.outage || attempt < this.#lastAnswered) return;
    this.#failed.add(attempt);
    let [first, last] = [attempt, attempt];
    while (this.#failed.has(first - 1)) first -= 1;
    while (this.#failed.has(last + 1)) last += 1;
    if (!timedOut && last - first + 1 < failuresInARow) return;
    this.outage = { reason, since: now, attempt: last, failedProbes: 0, probeAt: now };
    this.#failed.clear();
  }

  reset(): void {
    this.outage = undefined;
    this.#failed.clear();
  }
}
