import { monitorDefaults } from "../specs/monitor.ts";
import { formatValue } from "../statistics/format.ts";
import {
  type AlertSubject,
  budgetLeft,
  type FailureExample,
  type Watching,
} from "./monitor-state.ts";
import { testQuality } from "./quality-test.ts";

export interface AlertEvidence {
  passed: number;
  failed: number;
  minPassRate: number;
  examples: FailureExample[];
}

export interface AlertChange {
  kind: "ALERT" | "RECOVERED";
  subject: AlertSubject;
  message: string;
  evidence?: AlertEvidence | undefined;
}

export interface TraceOutcome {
  traceId: string;
  verdict: "PASS" | "FAIL" | "UNDECIDED";
  /** Every scorer that has a say was measured. */
  covered: boolean;
  /** The app gave no answer, so it failed without a scorer. */
  crashed?: boolean;
  /** Why it failed, or was not covered. */
  reason: string;
}

const examplesKept = 5;
/** Fewer traces than this without a score say little about a quiet app. */
const severalTraces = 5;
/** So an app that only crashes is still heard, this many traces late, while its judge is down. */
const longestLead = 20;

/** Nothing, if the alert is in that state already. */
function turn({ state }: Watching, change: AlertChange): AlertChange[] {
  const others = state.firing.filter((subject) => subject !== change.subject);
  const firing = change.kind === "ALERT" ? [...others, change.subject] : others;
  if (firing.length === state.firing.length) return [];
  state.firing = firing;
  return [change];
}

export function alertsOnTrace(monitor: Watching, sampled: boolean): AlertChange[] {
  const { state, now } = monitor;
  state.lastTraceAt = now;
  if (sampled && ++state.uncovered.count >= severalTraces) state.uncovered.since ??= now;
  const message = "Traces are arriving again.";
  return turn(monitor, { kind: "RECOVERED", subject: "TRAFFIC", message });
}

export function budgetNotice({ spec }: Watching): string {
  return `The day's budget of ${formatValue(spec.budgetUsdPerDay, "USD")} is spent, so no trace is scored until midnight UTC. Raise budgetUsdPerDay, or lower sample.`;
}

export function alertsOnBudget(monitor: Watching): AlertChange[] {
  if (!monitor.spec.alert || monitor.spec.alert.noScoresSec === 0) return [];
  return turn(monitor, { kind: "ALERT", subject: "COVERAGE", message: budgetNotice(monitor) });
}

export function alertsOnScore(monitor: Watching, outcome: TraceOutcome): AlertChange[] {
  const { state } = monitor;
  // With a judge down, a grader can still fail a trace and none can pass. That is no drop.
  if (!outcome.covered) {
    state.uncovered.reason = outcome.reason;
    state.unmeasuredLead = Math.min(state.unmeasuredLead + 1, longestLead);
    return [];
  }
  // Nor is it one that the usual few crashes are then the only traces with a full verdict.
  if (outcome.crashed && state.unmeasuredLead > 0) {
    state.unmeasuredLead -= 1;
    return [];
  }
  state.unmeasuredLead = 0;
  state.uncovered = { count: 0, since: null, reason: null };
  const message = "Traces are being scored again.";
  const resumed =
    budgetLeft(monitor) > 0
      ? turn(monitor, { kind: "RECOVERED", subject: "COVERAGE", message })
      : [];
  return [...resumed, ...alertsOnQuality(monitor, outcome)];
}

function alertsOnQuality(monitor: Watching, { traceId, verdict, reason }: TraceOutcome) {
  const { state, spec } = monitor;
  const minPassRate = spec.alert?.minPassRate;
  if (minPassRate === undefined || verdict === "UNDECIDED") return [];
  const dropped = state.firing.includes("QUALITY");
  if (verdict === "FAIL" && !dropped)
    state.examples = [{ traceId, reason }, ...state.examples].slice(0, examplesKept);
  const { examples } = state;
  const found = testQuality(state.test, { pass: verdict === "PASS", minPassRate, dropped });
  if (state.test.evidence === 0) state.examples = [];
  if (!found) return [];

  const total = found.passed + found.failed;
  const counts = `${found.passed} of the last ${total} traces passed (${formatValue(found.passed / total, "RATIO")}), and at least ${formatValue(minPassRate, "RATIO")} should.`;
  return turn(monitor, {
    kind: dropped ? "RECOVERED" : "ALERT",
    subject: "QUALITY",
    message: `The pass rate has ${dropped ? "recovered" : "dropped"}: ${counts}`,
    evidence: { ...found, minPassRate, examples },
  });
}

/** The alerts that time alone will raise, and when. */
export function pendingAlerts({ spec, state }: Watching): { at: number; alert: AlertChange }[] {
  if (!spec.alert) return [];
  const { noTrafficSec = monitorDefaults.noTrafficSec, noScoresSec = monitorDefaults.noScoresSec } =
    spec.alert;
  const { since, reason } = state.uncovered;
  const after = (from: number | null, sec: number, subject: AlertSubject, message: string) =>
    from === null || sec === 0 || state.firing.includes(subject)
      ? []
      : [{ at: from + sec * 1000, alert: { kind: "ALERT" as const, subject, message } }];
  const long = (sec: number) => formatValue(sec, "SECONDS");
  const cause = reason ?? state.waiting ?? "Check that a worker is running.";
  return [
    ...after(
      state.lastTraceAt,
      noTrafficSec,
      "TRAFFIC",
      `No trace has arrived for ${long(noTrafficSec)}. Check the app, its exporter and the monitor's filter.`,
    ),
    ...after(
      since,
      noScoresSec,
      "COVERAGE",
      `No sampled trace has been measured for ${long(noScoresSec)}. ${cause}`,
    ),
  ];
}

export function alertsOnTime(monitor: Watching): AlertChange[] {
  return pendingAlerts(monitor).flatMap(({ at, alert }) =>
    at <= monitor.now ? turn(monitor, alert) : [],
  );
}
