import { evaluateGate, type GateEvidence } from "../statistics/evaluate-gate.ts";
import { countOf, formatValue } from "../statistics/format.ts";
import type { ConfidenceInterval } from "../statistics/intervals.ts";
import { type CheckState, isAwaited, type Sequence, type StopRule } from "./stop-rule.ts";
import type { Watch } from "./watches.ts";

/** How near one check of the gate is to being settled. */
export interface CheckProgress {
  name: string;
  kind: Watch["kind"];
  /** Null while it is open. */
  passed: boolean | null;
  message: string;
  /** Null for a check that is no share. */
  share: { value: number | null; bound: number; range: ConfidenceInterval } | null;
}

const percent = (value: number | null) => formatValue(value, "RATIO");
const shareOf = ({ hits, misses }: CheckState) =>
  hits + misses > 0 ? hits / (hits + misses) : null;

/** A settled check keeps the figure that settled it, so it says when that was. */
function standing({ kind, name, side, bound }: Watch, check: CheckState): string {
  const { settled, hits } = check;
  const value = percent(shareOf(check));
  const [the, is] = settled
    ? [`Settled after ${countOf(settled.after, "case")}, when the`, "was"]
    : ["The", "is"];
  if (kind === "regressed") return `${the} ${name} ${is} ${hits}; it must be at most ${bound}.`;
  if (kind !== "baseline")
    return `${the} ${name} ${is} ${value}; it must be ${side} ${percent(bound)}.`;
  if (shareOf(check) === null) return `No change yet in ${name}.`;
  const finding = settled ? `Significantly ${settled.passed ? "better" : "worse"}. ` : "";
  return `${finding}${the} improvements' share of all change in ${name} ${is} ${value}.`;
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
        return { name, kind, passed: null, message: `The ${name} needs every case.`, share: null };
      const range = kind !== "regressed" && rule.range(watch, check, sequence.counted);
      return {
        name,
        kind,
        passed: settled?.passed ?? null,
        message: standing(watch, check),
        share: range ? { value: shareOf(check), bound, range } : null,
      };
    });
}

/** The gate of a run that stopped. A check that was still open neither passed nor failed. */
export function checksAtStop(rule: StopRule, sequence: Sequence, evidence: GateEvidence) {
  const { summary, total, required, comparison } = evidence;
  const { minCoverage } = rule.gate;
  const { checks } = evaluateGate({ minCoverage }, { summary, total, required });
  const uncovered = checks.some(({ passed }) => !passed);
  for (const { name, kind, passed, message } of checkProgress(rule, sequence)) {
    // The ordinary check says why cases went unmeasured.
    if (passed === null || (kind === "coverage" && (passed || uncovered))) continue;
    const caveats = name.startsWith("verdicts ") ? (comparison?.warnings ?? []) : [];
    checks.push({ name, passed, message: [message, ...caveats].join(" ") });
  }
  return checks;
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
