import { atLeast } from "../graders/grader-kind.ts";
import { didYouMean } from "../nearest.ts";
import type { MetricUnit } from "../scores/metric-plan.ts";
import type { GateSpec } from "../specs/gate.ts";
import type { GateComparison, ScorecardComparison } from "./comparison-sums.ts";
import { formatPValue, formatValue } from "./format.ts";
import { holm } from "./paired-tests.ts";
import type { MetricSummary, Summary } from "./summarize.ts";

export interface GateCheck {
  name: string;
  passed: boolean;
  message: string;
}

export interface GateResult {
  passed: boolean;
  checks: GateCheck[];
  comparison?: GateComparison | undefined;
}

export interface GateEvidence {
  summary: Summary;
  /** The trials that the scorecard should have, settled or not. */
  total: number;
  /** The run's `required`. These were asked of every case, so none is let off as not applicable. */
  required?: readonly string[] | undefined;
  comparison?: ScorecardComparison | null | undefined;
}

const failed = (name: string, message: string): GateCheck => ({ name, passed: false, message });

export function evaluateGate(gate: GateSpec, evidence: GateEvidence): GateResult {
  const { summary, total } = evidence;
  if (total === 0) {
    return { passed: false, checks: [failed("coverage", "The scorecard has no cases to check.")] };
  }
  const checks = [
    coverageCheck(gate.minCoverage ?? 1, evidence),
    ...threshold("pass rate", summary.verdicts.passRate, "RATIO", "at least", gate.minPassRate),
    ...Object.entries(gate.metrics ?? {}).flatMap(([name, bounds]) =>
      metricChecks(name, bounds, summary),
    ),
    ...baselineChecks(gate, evidence),
  ];
  return { passed: checks.every(({ passed }) => passed), checks };
}

function threshold(
  name: string,
  value: number | null,
  unit: MetricUnit,
  side: "at least" | "at most",
  bound: number | undefined,
): GateCheck[] {
  if (bound === undefined) return [];
  if (value === null) return [failed(name, `There is no ${name}: no case gave one.`)];
  const passed = side === "at least" ? atLeast(value, bound) : atLeast(bound, value);
  const rounded = [formatValue(value, unit), formatValue(bound, unit)];
  const [actual, wanted] = !passed && rounded[0] === rounded[1] ? [value, bound] : rounded;
  return [{ name, passed, message: `The ${name} is ${actual}; it must be ${side} ${wanted}.` }];
}

/**
 * A script counts as measured where it gave any score. A judge's parts count only where it has no
 * overall score to give: a panel's members may have answered where the panel could not.
 */
function measuredBy(step: MetricSummary, { metrics }: Summary): number {
  const parts = metrics.filter(({ parent }) => parent === step.metric);
  const byParts = Math.max(0, ...parts.map(({ measured }) => measured));
  if (step.metric.startsWith("judge:"))
    return step.measured || Math.min(byParts, step.notApplicable);
  return Math.max(step.measured + (step.namedOnly ?? 0), byParts);
}

/** For each grader, judge and required metric: the settled trials that it measured, and should have. */
export function coverageOf(summary: Summary, required: readonly string[] = []) {
  return summary.metrics
    .filter(({ metric, parent }) => !parent || required.includes(metric))
    .map((step) => {
      const measured = measuredBy(step, summary);
      const excused = required.includes(step.metric) ? 0 : step.notApplicable;
      const due = measured + step.skipped - excused + step.errored;
      return { metric: step.metric, measured, due };
    });
}

function coverageCheck(least: number, { summary, total, required = [] }: GateEvidence): GateCheck {
  const { pass, fail, undecided } = summary.verdicts;
  const unsettled = Math.max(0, total - pass - fail - undecided);
  if (summary.metrics.every(({ measured }) => measured === 0)) {
    const cause = summary.causes[0];
    return failed("coverage", `Nothing was measured.${cause ? ` ${cause.reason}` : ""}`);
  }
  const gaps = coverageOf(summary, required).flatMap((step) => {
    const { measured } = step;
    const isRequired = required.includes(step.metric);
    const due = step.due + unsettled;
    if (due === 0 || atLeast(measured / due, least)) return [];
    const byCode = new Map<string, number>();
    for (const { code, metrics, count } of summary.causes) {
      if ((isRequired || code !== "NOT_APPLICABLE") && metrics.includes(step.metric))
        byCode.set(code, (byCode.get(code) ?? 0) + count);
    }
    const why = [...byCode].map(([code, count]) => `${count} ${code}`);
    if (unsettled > 0) why.push(`${unsettled} not finished`);
    return [`${step.metric} was measured on ${measured} of ${due} (${why.join(", ")})`];
  });
  const wanted = formatValue(least, "RATIO");
  return gaps.length > 0
    ? failed("coverage", `Coverage is below ${wanted} (minCoverage): ${gaps.join("; ")}.`)
    : {
        name: "coverage",
        passed: true,
        message: `Every grader and judge covers at least ${wanted}.`,
      };
}

function metricChecks(
  name: string,
  bounds: NonNullable<GateSpec["metrics"]>[string],
  { metrics }: Summary,
): GateCheck[] {
  const metric = metrics.find((each) => each.metric === name);
  if (!metric) {
    const known = metrics.map((each) => each.metric);
    const hint = didYouMean(name, known) || ` It has: ${known.join(", ")}.`;
    return [failed(name, `The scorecard has no metric "${name}".${hint}`)];
  }
  if (metric.measured === 0) {
    const parts = metrics.filter(({ parent, measured }) => parent === name && measured > 0);
    const names = parts.map((part) => part.metric).join(", ");
    const why = names
      ? `has no score of its own. Name one of: ${names}.`
      : "was not measured on any case.";
    return [failed(name, `${name} ${why}`)];
  }
  if (metric.kind === "CATEGORICAL" && (bounds.minMean ?? bounds.maxMean) !== undefined) {
    return [failed(name, `${name} gives labels, which have no mean. Use minPassRate.`)];
  }
  return [
    ...threshold(`mean of ${name}`, metric.mean, metric.unit, "at least", bounds.minMean),
    ...threshold(`mean of ${name}`, metric.mean, metric.unit, "at most", bounds.maxMean),
    ...threshold(`pass rate of ${name}`, metric.passRate, "RATIO", "at least", bounds.minPassRate),
  ];
}

function baselineChecks(gate: GateSpec, { summary, comparison }: GateEvidence): GateCheck[] {
  if (!comparison) {
    if (gate.baseline !== undefined) {
      return [failed("baseline", `The baseline "${gate.baseline}" could not be compared.`)];
    }
    if (gate.maxRegressed === undefined) return [];
    return [failed("baseline", "maxRegressed needs a baseline. Name one in the gate.")];
  }
  if (comparison.paired === 0) {
    return [failed("baseline", "No case has the same input as a case of the baseline.")];
  }

  const named = Object.keys(gate.metrics ?? {})
    .filter((name) => summary.metrics.some(({ metric }) => metric === name))
    .map((name) => ({ name, found: comparison.metrics.find(({ metric }) => metric === name) }));
  // A plan of numbers alone decides no case; its named metrics are then the whole test.
  const numbersOnly = named.length > 0 && summary.verdicts.passRate === null;
  const family = numbersOnly ? named : [{ name: "verdicts", found: comparison.verdicts }, ...named];
  const adjusted = holm(family.map(({ found }) => found?.pValue ?? 1));
  const alpha = gate.alpha ?? 0.05;

  const checks = family.map(({ name: subject, found }, index): GateCheck => {
    const name = `${subject} against the baseline`;
    if (!found) return failed(name, `The baseline has no ${subject}. Use a baseline that has it.`);
    if (found.pValue === null) return failed(name, `${subject}: ${found.summary}`);
    const pValue = adjusted[index] ?? 1;
    const passed = !(found.direction === "WORSE" && pValue <= alpha);
    const corrected = family.length > 1 ? ` (${formatPValue(pValue)} after Holm's correction)` : "";
    const finding = passed ? "Not significantly worse" : "Significantly worse";
    const some =
      found.paired < comparison.cases
        ? `only ${found.paired} of ${comparison.cases} cases compared, `
        : "";
    const counts = `${some}${found.regressed} regressed, ${found.improved} improved`;
    const message = `${finding} than the baseline on ${subject}: ${counts}, p = ${formatPValue(found.pValue)}${corrected}, alpha ${alpha}.`;
    return { name, passed, message };
  });
  // A pass on few pairs, or against another judge, must not read like any other.
  const [first] = checks;
  if (first) first.message = [first.message, ...comparison.warnings].join(" ");
  const { regressed, paired } = comparison.verdicts;
  const name = "number of regressed cases";
  return [
    ...checks,
    ...threshold(name, paired ? regressed : null, "COUNT", "at most", gate.maxRegressed),
  ];
}
