import type { OutboundResponse } from "../outbound/create-outbound.ts";

/**
 * How many calls one model may have in flight. There is no limit until a 429. Each 429 then takes
 * one away and each answer gives half of one back, so scattered 429s cost little, where halving
 * would bring the run to a crawl. A level that is refused again and again is tried ever less often.
 */
export class FlightLimit {
  private limit = Number.POSITIVE_INFINITY;
  private inFlight = 0;
  /** Calls in flight, in the queue or between attempts: what would fly with no limit. */
  private underWay = 0;
  private refusedAt = 0;
  private strikes = 0;
  private readonly queue = new Set<() => void>();

  /** Wraps a whole call, with all its attempts. */
  async call<T>(run: () => Promise<T>): Promise<T> {
    this.underWay++;
    try {
      return await run();
    } finally {
      this.underWay--;
    }
  }

  async attempt(send: () => Promise<OutboundResponse>, signal: AbortSignal) {
    const level =
      this.queue.size === 0 && this.hasRoom() ? ++this.inFlight : await this.wait(signal);
    try {
      const response = await send();
      if (response.status === 429) this.lower(level);
      else if (response.status < 300) this.raise(level);
      return response;
    } finally {
      this.inFlight--;
      for (const start of this.queue) {
        if (!this.hasRoom()) break;
        start();
      }
    }
  }

  private hasRoom(): boolean {
    return this.inFlight + 1 <= this.limit;
  }

  private lower(level: number): void {
    this.limit = Math.max(1, Math.min(this.limit, this.underWay) - 1);
    this.refusedAt = level;
    this.strikes++;
  }

  private raise(level: number): void {
    if (level >= this.refusedAt) this.strikes = 0;
    this.limit += 0.5 / Math.min(Math.max(this.strikes, 1), 20);
  }

  private wait(signal: AbortSignal): Promise<number> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const leave = () => {
        this.queue.delete(start);
        reject(signal.reason);
      };
      const start = () => {
        this.queue.delete(start);
        signal.removeEventListener("abort", leave);
        resolve(++this.inFlight);
      };
      this.queue.add(start);
      signal.addEventListener("abort", leave, { once: true });
    });
  }
}
