import type { MetricPlan } from "../scores/metric-plan.ts";
import { type Tally, tallyKey } from "./tally.ts";

export interface PairwiseSummary {
  wins: number;
  ties: number;
  losses: number;
  /** The part of `ties` in which the two orders gave different answers. */
  orderChanged: number;
}

export function pairwiseSummary({ metrics }: Tally, { metric }: MetricPlan): PairwiseSummary {
  const labels = Object.values(metrics[tallyKey(metric)]?.labels ?? {});
  const count = (wanted: string) => labels.find(({ label }) => label === wanted)?.count ?? 0;
  const consistent = metrics[tallyKey(`${metric}:consistent`)]?.passes;
  return {
    wins: count("win"),
    ties: count("tie"),
    losses: count("loss"),
    orderChanged: consistent ? consistent.count - Number(consistent.sum) : 0,
  };
}
