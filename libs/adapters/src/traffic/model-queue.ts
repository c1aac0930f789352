import { setMaxListeners } from "node:events";
import { type CallControl, RunMustPause } from "@scorecast/core";
import { LearntRate } from "./learnt-rate.ts";
import { type Outage, OutageWatch } from "./outage-watch.ts";

/** A failure that another attempt may mend. */
export interface Setback {
  /** `limited` is a 429, `busy` says that the provider is overloaded, and `late` is a time-out. */
  kind: "limited" | "busy" | "broken" | "late";
  /** What the provider did, as a sentence. */
  reason: string;
  /** From `Retry-After`. */
  waitMs?: number | undefined;
}

export interface Call {
  control: CallControl;
  requestsPerMinute: number | undefined;
  refusals: number;
}

/** Leave to make one attempt. */
export interface Turn {
  number: number;
  sentAt: number;
  /** Set when this attempt is the one that finds out whether an outage is over. */
  probes: Outage | undefined;
}

/** How long every call may fail before the runs pause. */
const patienceMs = { usual: 10 * 60_000, neverAnswered: 20_000, neverAnsweredButLimited: 90_000 };
const longestProbeGapMs = 5000;
const reportEveryMs = 500;
/** Calls arrive less evenly than they leave, so a stated rate is kept with a little to spare. */
const rateMargin = 1.02;

/** The calls to one model, from all the runs of this process. It decides when each attempt may go. */
export class ModelQueue {
  lastUsed = performance.now();
  readonly #calls = new Set<Call>();
  readonly #waiting = new Map<Call, { start(turn: Turn): void; stop(error: unknown): void }>();
  readonly #rate = new LearntRate();
  readonly #watch = new OutageWatch();
  #attempts = 0;
  #lastSlot = Number.NEGATIVE_INFINITY;
  #hold = { until: 0, ms: 0 };
  #timer: NodeJS.Timeout | undefined;
  #reporter: NodeJS.Timeout | undefined;

  constructor(private readonly model: string) {}

  get idle(): boolean {
    return this.#calls.size === 0;
  }

  /** Wraps a whole call, with all its attempts. */
  async during<T>(call: Call, attempts: () => Promise<T>): Promise<T> {
    this.#calls.add(call);
    this.#reporter ??= setInterval(() => this.#report(), reportEveryMs).unref();
    try {
      return await attempts();
    } finally {
      this.#calls.delete(call);
      this.lastUsed = performance.now();
      if (this.idle) {
        clearInterval(this.#reporter);
        this.#reporter = undefined;
        // So a run that is resumed gets the whole of the patience again.
        this.#watch.reset();
      }
    }
  }

  /** Every turn must be ended with `answered`, `failed` or `abandoned`. */
  turn(call: Call): Promise<Turn> {
    const { signal } = call.control;
    signal.throwIfAborted();
    const abort = () => this.#waiting.get(call)?.stop(signal.reason);
    return new Promise<Turn>((start, reject) => {
      const stop = (error: unknown) => {
        this.#waiting.delete(call);
        reject(error);
        queueMicrotask(() => this.#release());
      };
      this.#waiting.set(call, { start, stop });
      this.#release();
      if (!this.#waiting.has(call)) return;
      setMaxListeners(0, signal);
      signal.addEventListener("abort", abort);
    }).finally(() => signal.removeEventListener("abort", abort));
  }

  answered({ number }: Turn): void {
    this.#rate.answered();
    this.#watch.answered(number);
    this.#release();
  }

  /** Throws `RunMustPause`, here and in the calls that wait, when the outage has lasted too long. */
  failed(
    call: Call,
    { number, sentAt, probes }: Turn,
    { kind, reason, waitMs = 0 }: Setback,
  ): void {
    const now = performance.now();
    // One request that is refused again and again says more of itself than of the rate.
    if (kind === "limited") this.#rate.refused(sentAt, now, !probes && ++call.refusals <= 3);
    if (now + waitMs > this.#hold.until) this.#hold = { until: now + waitMs, ms: waitMs };

    if (probes) {
      probes.probeAt = now + Math.min(250 * 2 ** probes.failedProbes++, longestProbeGapMs);
      if (probes === this.#watch.outage) this.#pauseIfTooLong(probes, now, kind, reason);
    } else this.#watch.failed(number, reason, kind === "late", now);
    this.#release();
  }

  abandoned({ probes }: Turn): void {
    if (probes) probes.probeAt = 0;
    this.#release();
  }

  #pauseIfTooLong(outage: Outage, now: number, kind: Setback["kind"], reason: string): void {
    const { everAnswered } = this.#watch;
    const first = kind === "limited" ? "neverAnsweredButLimited" : "neverAnswered";
    if (now - outage.since < patienceMs[everAnswered ? "usual" : first] || outage.failedProbes < 2)
      return;
    const pause = new RunMustPause(
      everAnswered
        ? `Every call to ${this.model} has failed for ${patienceMs.usual / 60_000} minutes. ${reason} Resume when it is back.`
        : `No call to ${this.model} has succeeded. ${reason} Resume when it can answer.`,
    );
    for (const { stop } of this.#waiting.values()) stop(pause);
    throw pause;
  }

  /** Starts the calls whose time has come, first come first served, and sets a timer for the next. */
  #release(): void {
    clearTimeout(this.#timer);
    for (const [call, { start }] of this.#waiting) {
      const now = performance.now();
      const { outage } = this.#watch;
      const stated = (rateMargin * 60_000) / (call.requestsPerMinute ?? Number.POSITIVE_INFINITY);
      const slot = this.#lastSlot + Math.max(stated, 1000 / this.#rate.perSecond);
      const due = Math.max(slot, this.#hold.until, outage?.probeAt ?? 0);
      if (due > now) {
        this.#timer = setTimeout(() => this.#release(), Math.min(due - now, 60_000));
        return;
      }
      // Timers are a little late, which would add up at a high rate.
      this.#lastSlot = Math.max(slot, now - 4);
      if (outage) outage.probeAt = Number.POSITIVE_INFINITY;
      this.#waiting.delete(call);
      this.#rate.sent(now);
      start({ number: ++this.#attempts, sentAt: now, probes: outage });
    }
  }

  /** Tells the runs what they wait for, and lets those that were paused meanwhile leave. */
  #report(): void {
    const { outage } = this.#watch;
    // Until the second probe has failed too, the fault may be that of a few cases.
    const down = outage && outage.failedProbes >= 2 ? outage : undefined;
    for (const call of this.#calls) {
      const waiter = this.#waiting.get(call);
      const reason = (waiter || down) && this.#reasonFor(call, down);
      try {
        if (waiter) call.control.admit();
        if (reason) call.control.waiting?.(reason, down?.reason);
      } catch (error) {
        waiter?.stop(error);
      }
    }
  }

  #reasonFor({ requestsPerMinute }: Call, down: Outage | undefined): string | undefined {
    const { model } = this;
    const heldMs = this.#hold.until > performance.now() ? this.#hold.ms : 0;
    if (down)
      return `Waiting for ${model} to answer again, trying one call at a time. ${down.reason}`;
    if (heldMs > 2000)
      return `Waiting for ${model}, whose provider asked for ${Math.ceil(heldMs / 1000)} s without calls.`;
    if (requestsPerMinute !== undefined && requestsPerMinute <= 60 * this.#rate.perSecond)
      return `Waiting for ${model}'s limit of ${requestsPerMinute} requests a minute.`;
    if (heldMs > 0 || Number.isFinite(this.#rate.perSecond))
      return `Waiting for ${model}'s rate limit: calls go as fast as its provider takes them.`;
    return undefined;
  }
}
