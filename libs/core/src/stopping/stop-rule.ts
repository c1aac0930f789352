import { atLeast } from "../graders/grader-kind.ts";
import type { GateSpec } from "../specs/gate.ts";
import { anytimeInterval, type Counts, flipped, isAbove } from "../statistics/anytime.ts";
import type { ConfidenceInterval } from "../statistics/intervals.ts";
import { type Watch, type WatchedCase, type WatchedPlan, watchesOf } from "./watches.ts";

/** A check stops counting once it is settled. */
export interface CheckState extends Counts {
  settled?: { passed: boolean; after: number };
}

/** What the cases of a run that may stop early have shown, counted in their random order. */
export interface Sequence {
  counted: number;
  /** One for each watch. */
  checks: CheckState[];
  /** Set once the gate is settled with cases to spare: the run ends after this many. */
  end?: number;
}

/** The chance, for all thresholds together, of another outcome than the whole run's. */
const thresholdRisk = 0.01;
/** Of a gate's `alpha`. The test at the run's end has the rest. */
const earlyShareOfAlpha = 0.2;

/** When a run's gate is settled, by tests that are valid at any time. */
export class StopRule {
  readonly watches: Watch[];

  constructor(
    readonly gate: GateSpec,
    hasBaseline: boolean,
    private readonly plan: WatchedPlan & { concurrency: number },
    readonly cases: number,
  ) {
    this.watches = watchesOf(gate, hasBaseline, plan);
  }

  /** The gate for a run that was watched, and went on to its last case. */
  get finalGate(): GateSpec {
    const alpha = (this.gate.alpha ?? 0.05) * (1 - earlyShareOfAlpha);
    return { ...this.gate, alpha: Number(alpha.toPrecision(12)) };
  }

  /** False if only a failure could end the run early. */
  get canPass(): boolean {
    return this.watches.some(isAwaited) && this.watches.every(({ kind }) => kind !== "end");
  }

  start(): Sequence {
    return { counted: 0, checks: this.watches.map(() => ({ hits: 0, misses: 0 })) };
  }

  /**
   * How many cases may have started. All of them finish before a run stops, so its cases are the
   * first of the order, whichever were quick, and nothing that was paid for is left out.
   */
  reach({ counted }: Sequence): number {
    const { concurrency, trials } = this.plan;
    const ahead = Math.max(Math.ceil((3 * concurrency) / trials), Math.ceil(counted / 10));
    return Math.min(this.cases, counted + ahead);
  }

  /** The same in trials, as the scheduler counts. */
  until(sequence: Sequence): number {
    return this.reach(sequence) * this.plan.trials;
  }

  /** Counts the next case of the order. */
  add(sequence: Sequence, item: WatchedCase): void {
    const after = ++sequence.counted;
    for (const [watch, check] of this.checksOf(sequence)) {
      if (check.settled) continue;
      const { hits, misses } = watch.count(item);
      check.hits += hits;
      check.misses += misses;
      const passed = this.#outcome(watch, check, this.cases - after);
      if (passed !== undefined) check.settled = { passed, after };
    }
    const reach = this.reach(sequence);
    if (reach < this.cases && this.#isSettled(sequence)) sequence.end = reach;
  }

  checksOf({ checks }: Sequence): [Watch, CheckState][] {
    return this.watches.map((watch, index) => [watch, checks[index] as CheckState]);
  }

  /** Where a share may yet end up. Its check is settled when this has left the bound behind. */
  range(watch: Watch, check: CheckState, counted: number): ConfidenceInterval {
    if (watch.kind === "baseline") {
      const { low } = anytimeInterval(check, thresholdRisk);
      return { low, high: anytimeInterval(check, this.#risk(watch)).high };
    }
    const likely = anytimeInterval(check, this.#risk(watch));
    const sure = possible(check, this.cases - (check.settled?.after ?? counted));
    return { low: Math.max(likely.low, sure.low), high: Math.min(likely.high, sure.high) };
  }

  #isSettled(sequence: Sequence): boolean {
    const checks = this.checksOf(sequence);
    if (checks.some(([, { settled }]) => settled?.passed === false)) return true;
    return this.canPass && checks.every(([watch, { settled }]) => settled || !isAwaited(watch));
  }

  #outcome(watch: Watch, check: Counts, left: number): boolean | undefined {
    const { kind, side, bound } = watch;
    if (kind === "regressed")
      return check.hits > bound ? false : check.hits + left <= bound ? true : undefined;
    if (kind === "end" || check.hits + check.misses === 0) return undefined;
    const [counts, least] = side === "at least" ? [check, bound] : [flipped(check), 1 - bound];
    const risk = this.#risk(watch);
    if (isAbove(flipped(counts), 1 - least, risk)) return false;
    if (kind === "baseline") return isAbove(counts, least, thresholdRisk) || undefined;
    const { low, high } = possible(counts, left);
    if (!atLeast(high, least)) return false;
    return atLeast(low, least) || isAbove(counts, least, risk) || undefined;
  }

  /** Checks that can raise the same false alarm share its risk equally. */
  #risk({ kind }: Watch): number {
    let [baselines, thresholds] = [0, 0];
    for (const watch of this.watches) {
      if (watch.kind === "baseline") baselines++;
      else if (watch.kind === "threshold" || (watch.kind === "coverage" && isAwaited(watch)))
        thresholds++;
    }
    return kind === "baseline"
      ? ((this.gate.alpha ?? 0.05) * earlyShareOfAlpha) / baselines
      : thresholdRisk / Math.max(1, thresholds);
  }
}

/** No sample can show that every case would be measured, so full coverage is asked of those that ran. */
export function isAwaited({ kind, bound }: Watch): boolean {
  return kind !== "coverage" || (bound > 0 && bound < 1);
}

/** The share if all cases that are left miss, and if all hit. */
function possible({ hits, misses }: Counts, left: number): ConfidenceInterval {
  const all = hits + misses + left;
  return all === 0 ? { low: 0, high: 1 } : { low: hits / all, high: (hits + left) / all };
}
