import { randomInt } from "node:crypto";
import {
  casesIn,
  checkProgress,
  decidesCases,
  describeStop,
  type Plan,
  type RunSpec,
  StopRule,
  stopsEarly,
} from "@scorecast/core";
import type { ScorecardRow } from "@scorecast/store";
import type { Pinner } from "./pinner.ts";
import { costOf, totalSpend } from "./usage.ts";

type Run = Pick<ScorecardRow, "plan" | "gate" | "total">;

export function stopRuleOf({ plan, gate, total }: Run): StopRule | undefined {
  if (!plan.stopEarly || !gate) return undefined;
  return new StopRule(gate.spec, gate.baseline !== null, plan, casesIn(total, plan.trials));
}

export function pinEarlyStop(
  { warnings }: Pinner,
  { stopEarly, seed, open }: Pick<RunSpec, "stopEarly" | "seed" | "open">,
  run: Run,
): Pick<Plan, "stopEarly" | "seed"> {
  if (!stopEarly) {
    if (seed !== undefined) warnings.add('"seed" has no effect without "stopEarly".');
    return {};
  }
  const rule = stopRuleOf({ ...run, plan: { ...run.plan, stopEarly } });
  if (!rule || open) {
    const cause = rule ? "its outputs come from elsewhere, in their own order" : "it has no gate";
    warnings.add(`"stopEarly" has no effect on this run, as ${cause}.`);
    return {};
  }
  if (!rule.canPass) {
    const late = rule.watches.filter(({ kind }) => kind === "end").map(({ name }) => name);
    const cause = late.length > 0 ? late.join(", ") : "coverage";
    warnings.add(`"stopEarly" can end this run only with a failure: ${cause} needs every case.`);
  } else if (run.gate?.baseline && !decidesCases(run.plan.metrics, run.plan.required)) {
    warnings.add(
      '"stopEarly" can end this run only with a failure: to pass early, its verdicts must beat the baseline\'s, and no grader or judge gives one.',
    );
  }
  return { stopEarly, seed: seed ?? randomInt(2 ** 31) };
}

export function hasStoppedEarly({ status, tally }: ScorecardRow): boolean {
  return status === "COMPLETED" && stopsEarly(tally);
}

export function stoppedEarlyOf(scorecard: ScorecardRow) {
  const { tally, usage } = scorecard;
  const rule = hasStoppedEarly(scorecard) && stopRuleOf(scorecard);
  if (!rule || !tally.sequence) return null;
  return describeStop(rule, tally.sequence, costOf(totalSpend(usage)));
}

/** How near each check of its gate is to being settled. */
export function gateProgressOf(scorecard: ScorecardRow) {
  const { sequence } = scorecard.tally;
  const rule = stopRuleOf(scorecard);
  if (!rule || !sequence) return null;
  return { counted: sequence.counted, checks: checkProgress(rule, sequence) };
}
