import type { Tally } from "./tally.ts";

export interface TrialSummary {
  k: number;
  passAtK: number | null;
  passAllK: number | null;
}

/** C(some, k) / C(all, k): the chance that k trials, drawn without return, are all among `some`. */
function allAmong(some: number, all: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, some - drawn) / (all - drawn);
  return chance;
}

/**
 * The unbiased pass@k (Chen et al. 2021) and pass^k (Yao et al. 2024), averaged over the cases
 * with at least k decided trials.
 */
export function passAtK(outcomes: Tally["outcomes"], k: number): TrialSummary {
  let [cases, any, all] = [0, 0, 0];
  for (const outcome of Object.keys(outcomes).sort()) {
    const [passed = 0, decided = 0] = outcome.split("/").map(Number);
    if (decided < k) continue;
    const count = outcomes[outcome] ?? 0;
    cases += count;
    any += count * (1 - allAmong(decided - passed, decided, k));
    all += count * allAmong(passed, decided, k);
  }
  return { k, passAtK: cases ? any / cases : null, passAllK: cases ? all / cases : null };
}
