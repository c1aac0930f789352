/** Below this share of recent attempts, 429s are taken as scattered: slowing would not stop them. */
const seriousShare = 0.3;
const slowestPerSecond = 0.1;
/** A rate that got this many answers in a row was a fair one, so it is worth measuring again. */
const fairStreak = 20;
/** After this many answers in a row, the limit is taken to be gone. */
const freeStreak = 200;

/**
 * The rate that a provider's 429s allow. There is none until many calls are refused. It then starts
 * just under the rate that was getting through. A 429 lowers it, and answers raise it: quickly back
 * to that known rate, and past it slowly at first.
 */
export class LearntRate {
  perSecond = Number.POSITIVE_INFINITY;
  #known = 0;
  #refusedShare = 0;
  #streak = 0;
  #loweredAt = Number.NEGATIVE_INFINITY;
  #measuredAt = Number.NEGATIVE_INFINITY;
  /** When the latest attempts that were not refused went out: a second's worth, and at least 20. */
  #accepted: number[] = [];

  sent(now: number): void {
    if (now - (this.#accepted.at(-1) ?? now) > 10_000) this.#accepted = [];
    this.#accepted.push(now);
    while (this.#accepted.length > fairStreak && now - (this.#accepted[0] ?? now) > 1000)
      this.#accepted.shift();
  }

  answered(): void {
    this.#refusedShare *= 0.95;
    this.#streak += 1;
    const climb = this.perSecond < 0.85 * this.#known ? 0.04 : this.#streak / 2000;
    this.perSecond *= this.#streak < freeStreak ? 1 + climb : Number.POSITIVE_INFINITY;
  }

  /** `telling` is false for a refusal that says nothing of the rate, such as a probe's. */
  refused(sentAt: number, now: number, telling: boolean): void {
    const index = this.#accepted.lastIndexOf(sentAt);
    if (index >= 0) this.#accepted.splice(index, 1);
    if (!telling) return;
    this.#refusedShare = 0.95 * this.#refusedShare + 0.05;
    const paced = Number.isFinite(this.perSecond);
    const wasFair = paced && this.#streak >= fairStreak;
    this.#streak = 0;

    // Far below the known rate, that was the size of a burst and not of the limit.
    if (paced ? this.perSecond < this.#known / 6 : this.#refusedShare > seriousShare)
      this.#measuredAt = now;
    // The refusals of one burst come in one by one, and each corrects the measurement.
    if (sentAt <= this.#measuredAt) {
      this.#known = this.#acceptedPerSecond(now);
      // With nothing getting through there is no rate to learn. That is an outage.
      this.perSecond = 0.9 * this.#known || Number.POSITIVE_INFINITY;
    } else if (paced && sentAt > this.#loweredAt) {
      if (wasFair) this.#known = Math.max(this.#known, this.#acceptedPerSecond(now));
      this.perSecond = Math.max(slowestPerSecond, 0.9 * Math.min(this.perSecond, this.#known));
      this.#loweredAt = now;
    }
  }

  #acceptedPerSecond(now: number): number {
    const [first = now] = this.#accepted;
    return this.#accepted.length / Math.max(1, (now - first) / 1000);
  }
}
