import type { GateCheck } from "../statistics/evaluate-gate.ts";
import { formatValue } from "../statistics/format.ts";
import type { ConfidenceInterval } from "../statistics/intervals.ts";
import { countOf } from "../warnings/findings.ts";
import { type CheckState, isAwaited, type Sequence, type StopRule } from "./stop-rule.ts";
import type { Watch } from "./watches.ts";

/** How near one check of the gate is to being settled. */
export interface CheckProgress {
  name: string;
  /** Null while it is open. */
  passed: boolean | null;
  message: string;
  /** Null for a check that is no share. */
  share: { value: number | null; bound: number; range: ConfidenceInterval } | null;
}

const percent = (value: number | null) => formatValue(value, "RATIO");
const shareOf = ({ hits, misses }: CheckState) =>
  hits + misses > 0 ? hits / (hits + misses) : null;

function standing({ kind, name, side, bound }: Watch, check: CheckState): string {
  const value = percent(shareOf(check));
  if (kind === "regressed") return `The ${name} is ${check.hits}; it must be at most ${bound}.`;
  if (kind !== "baseline") return `The ${name} is ${value}; it must be ${side} ${percent(bound)}.`;
  const changes = `In ${name}, ${value} of the change is for the better.`;
  if (!check.settled) return shareOf(check) === null ? `No change yet in ${name}.` : changes;
  return `Significantly ${check.settled.passed ? "better" : "worse"}. ${changes}`;
}

/** Full coverage shows only once it has failed. */
export function checkProgress(rule: StopRule, sequence: Sequence): CheckProgress[] {
  return rule
    .checksOf(sequence)
    .filter(([watch, { settled }]) => isAwaited(watch) || settled?.passed === false)
    .map(([watch, check]) => {
      const { name, kind, bound } = watch;
      const { settled } = check;
      if (kind === "end")
        return { name, passed: null, message: `Only the whole run can settle this.`, share: null };
      const when = settled ? ` Settled after ${countOf(settled.after, "case")}.` : "";
      const range = kind !== "regressed" && rule.range(watch, check, sequence.counted);
      return {
        name,
        passed: settled?.passed ?? null,
        message: standing(watch, check) + when,
        share: range ? { value: shareOf(check), bound, range } : null,
      };
    });
}

/** A check that was still open at the stop neither passed nor failed, and is left out. */
export function settledChecks(rule: StopRule, sequence: Sequence): GateCheck[] {
  return checkProgress(rule, sequence).flatMap(({ name, passed, message }) =>
    passed === null ? [] : { name, passed, message },
  );
}

/** Why a run stopped, and what that saved. `costUsd` is of the cases that ran, if it is known. */
export function describeStop(rule: StopRule, sequence: Sequence, costUsd: number | null) {
  const { end = rule.cases } = sequence;
  const casesSaved = rule.cases - end;
  const savedUsd = costUsd === null ? null : (costUsd / end) * casesSaved;
  const checks = checkProgress(rule, sequence);
  const named = (passed: boolean | null) =>
    checks.flatMap((check) => (check.passed === passed ? check.name : [])).join(", ");
  const sentences = [
    `Stopped early, after ${end.toLocaleString("en-US")} of ${countOf(rule.cases, "case")}:`,
    named(false) ? `the gate fails on ${named(false)}.` : "every check of the gate is settled.",
    named(null) && `Left unsettled: ${named(null)}.`,
    `That saved ${countOf(casesSaved, "case")}${savedUsd ? `, about ${formatValue(savedUsd, "USD")}` : ""}.`,
  ];
  return { reason: sentences.filter(Boolean).join(" "), cases: end, casesSaved, savedUsd };
}
