interface Waiter {
  key: string;
  weight: number;
  start(): void;
}

/**
 * Shares something scarce, such as memory or threads, in order of arrival. A key that has used up
 * its share waits by itself, and holds nobody else up.
 */
export class Turns {
  readonly #waiting = new Set<Waiter>();
  readonly #usedBy = new Map<string, number>();
  #used = 0;

  constructor(
    private readonly total: number,
    private readonly perKey = total,
  ) {}

  /**
   * The turn lasts until it is ended or `until` aborts, and this rejects if that comes first. A
   * weight past a key's share counts as all of it.
   */
  take(key: string, weight: number, until: AbortSignal): Promise<{ end(): void }> {
    return new Promise((resolve, reject) => {
      until.throwIfAborted();
      const waiter = { key, weight: Math.min(weight, this.perKey), start: () => resolve({ end }) };
      let ended = false;
      const end = () => {
        if (ended) return;
        ended = true;
        until.removeEventListener("abort", end);
        if (this.#waiting.delete(waiter)) reject(until.reason);
        else this.#count(key, -waiter.weight);
        this.#advance();
      };
      until.addEventListener("abort", end);
      this.#waiting.add(waiter);
      this.#advance();
    });
  }

  #count(key: string, change: number): void {
    const used = (this.#usedBy.get(key) ?? 0) + change;
    if (used === 0) this.#usedBy.delete(key);
    else this.#usedBy.set(key, used);
    this.#used += change;
  }

  #advance(): void {
    const full = new Set<string>();
    for (const waiter of this.#waiting) {
      const { key, weight } = waiter;
      if ((this.#usedBy.get(key) ?? 0) + weight > this.perKey) full.add(key);
      if (full.has(key)) continue;
      // Lighter ones do not pass, or a heavy one could wait for ever.
      if (this.#used + weight > this.total) return;
      this.#waiting.delete(waiter);
      this.#count(key, weight);
      waiter.start();
    }
  }
}
