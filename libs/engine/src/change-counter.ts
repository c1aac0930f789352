/** A wake-up that cannot be missed: note `count`, look, then wait until it is past that. */
export class ChangeCounter {
  count = 0;
  readonly #waiters = new Set<() => void>();

  increment(): void {
    this.count += 1;
    for (const wake of [...this.#waiters]) wake();
  }

  /** Resolves when `signal` aborts, too. */
  waitPast(seen: number, signal: AbortSignal): Promise<void> {
    if (this.count > seen || signal.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = () => {
        this.#waiters.delete(wake);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      this.#waiters.add(wake);
      signal.addEventListener("abort", wake);
    });
  }
}
