import type { Spend, Usage } from "@scorecast/store";

function noSpend(): Spend {
  return { calls: 0, costUsd: 0, unpricedCalls: 0, cacheHits: 0, inputTokens: 0, outputTokens: 0 };
}

export function noUsage(): Usage {
  return { harness: noSpend(), judges: {} };
}

/** No metric has this name. */
export const userAccount = ":user";

/** The account of the judge with that metric, of the simulated user, or of the harness. */
export function accountOf(usage: Usage, judgeMetric: string | null): Spend {
  if (judgeMetric === null) return usage.harness;
  if (judgeMetric === userAccount) {
    usage.user ??= noSpend();
    return usage.user;
  }
  usage.judges[judgeMetric] ??= noSpend();
  return usage.judges[judgeMetric];
}

function addSpend(total: Spend, spend: Spend): Spend {
  for (const key of Object.keys(total) as (keyof Spend)[]) total[key] += spend[key];
  return total;
}

export function addUsage(total: Usage, usage: Usage): void {
  addSpend(total.harness, usage.harness);
  if (usage.user) addSpend(accountOf(total, userAccount), usage.user);
  for (const [metric, spend] of Object.entries(usage.judges))
    addSpend(accountOf(total, metric), spend);
}

export function judgeSpend(usage: Usage): Spend {
  return Object.values(usage.judges).reduce(addSpend, noSpend());
}

/** An unknown price is null, not 0, and makes every total that it is part of unknown. */
export function costOf(spend: Spend): number | null {
  return spend.unpricedCalls > 0 ? null : spend.costUsd;
}

export function totalSpend(usage: Usage): Spend {
  return [usage.harness, usage.user ?? noSpend()].reduce(addSpend, judgeSpend(usage));
}

export function spentUsd(usage: Usage): number {
  return totalSpend(usage).costUsd;
}

/** A sum of prices may fall short of the budget that it equals by a rounding error. */
export function budgetSpent(budgetUsd: number | null, spent: number): boolean {
  return budgetUsd !== null && spent >= budgetUsd * (1 - 1e-9);
}
