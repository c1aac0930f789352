/** A wake-up that cannot be missed: note `rings`, look, then wait for a ring after those. */
export class Bell {
  rings = 0;
  readonly #waiters = new Set<() => void>();

  ring(): void {
    this.rings += 1;
    for (const wake of [...this.#waiters]) wake();
  }

  /** Resolves when `signal` aborts, too. */
  after(rings: number, signal: AbortSignal): Promise<void> {
    if (this.rings > rings || signal.aborted) return Promise.resolve();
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
