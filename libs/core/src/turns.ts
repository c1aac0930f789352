export interface Turn {
  /** Safe to call twice. */
  end(): void;
}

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

  /** A weight past a key's share counts as all of it. Rejects if `signal` aborts first. */
  take(key: string, weight = 1, signal?: AbortSignal): Promise<Turn> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const giveUp = () => {
        this.#waiting.delete(waiter);
        reject(signal?.reason);
        this.#advance();
      };
      const waiter: Waiter = {
        key,
        weight: Math.min(weight, this.perKey),
        start: () => {
          signal?.removeEventListener("abort", giveUp);
          resolve(this.#hold(waiter));
        },
      };
      signal?.addEventListener("abort", giveUp, { once: true });
      this.#waiting.add(waiter);
      this.#advance();
    });
  }

  #hold({ key, weight }: Waiter): Turn {
    this.#count(key, weight);
    let held = true;
    return {
      end: () => {
        if (!held) return;
        held = false;
        this.#count(key, -weight);
        this.#advance();
      },
    };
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
      waiter.start();
    }
  }
}
