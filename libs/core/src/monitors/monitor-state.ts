import type { MonitorContent } from "../specs/monitor.ts";
import { newQualityTest, type QualityTest } from "./quality-test.ts";

export const alertSubjects = ["QUALITY", "TRAFFIC", "COVERAGE"] as const;
export type AlertSubject = (typeof alertSubjects)[number];

export interface FailureExample {
  traceId: string;
  reason: string;
}

/** What a monitor remembers from one change to the next. Times are milliseconds since 1970. */
export interface MonitorState {
  /** What was spent on one day, counted in UTC from 1970. */
  spend: { day: number; usd: number };
  /** What a trace has lately cost. Null until one has been scored. */
  usdPerTrace: number | null;
  /** The values that have figures of their own, and when each was last seen. */
  groups: { attribute: string; value: string; seenAt: number }[];
  /** The folder that it was last started in, for a start that names none. */
  dir?: string | undefined;
  firing: AlertSubject[];
  test: QualityTest;
  /** The newest failures among the test's evidence. */
  examples: FailureExample[];
  lastTraceAt: number;
  /** The traces that were sampled since one was last measured, and when they became several. */
  uncovered: { count: number; since: number | null; reason: string | null };
  /** By how many the unmeasured traces outnumber the crashed ones, since a scorer last measured one. */
  unmeasuredLead: number;
  /** What a worker's calls are waiting for. */
  waiting: string | null;
}

export function newMonitorState(now: number): MonitorState {
  return {
    spend: { day: 0, usd: 0 },
    usdPerTrace: null,
    groups: [],
    firing: [],
    test: newQualityTest(),
    examples: [],
    lastTraceAt: now,
    uncovered: { count: 0, since: null, reason: null },
    unmeasuredLead: 0,
    waiting: null,
  };
}

/** For alerts whose rule no longer applies. What was gathered under that rule goes with them. */
export function forgetAlerts(state: MonitorState, subjects: readonly AlertSubject[]): void {
  state.firing = state.firing.filter((subject) => !subjects.includes(subject));
  if (!subjects.includes("QUALITY")) return;
  state.test = newQualityTest();
  state.examples = [];
}

/** A monitor at one moment. */
export interface Watching {
  spec: MonitorContent;
  state: MonitorState;
  now: number;
}

const dayOf = (now: number) => Math.floor(now / 86_400_000);

export function spentToday({ state, now }: Watching): number {
  return state.spend.day === dayOf(now) ? state.spend.usd : 0;
}

export function addSpend(monitor: Watching, usd: number): void {
  monitor.state.spend = { day: dayOf(monitor.now), usd: spentToday(monitor) + usd };
}

/** A sum of prices may fall short of the budget that it equals by a rounding error. */
export function budgetLeft(monitor: Watching): number {
  const budget = monitor.spec.budgetUsdPerDay ?? Infinity;
  return Math.max(0, budget * (1 - 1e-9) - spentToday(monitor));
}

/** How many traces may be under way at once, so that the last ones do not run far past the budget. */
export function affordableTraces(monitor: Watching): number {
  const left = budgetLeft(monitor);
  if (left === 0 || left === Infinity) return left;
  const { usdPerTrace } = monitor.state;
  return usdPerTrace === null ? 1 : Math.ceil(left / usdPerTrace);
}
