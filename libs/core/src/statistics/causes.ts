import type { UnmeasuredScore } from "../scores/score.ts";

/** The scores of one metric that went unmeasured with one code. */
export interface CauseTally extends Omit<UnmeasuredScore, "metric" | "reason"> {
  count: number;
  /** The first reasons that came, each with its whole count. Release 0.1.0 kept none. */
  reasons?: { reason: string; count: number }[];
  /** A sample of the reasons that `reasons` does not hold; empty while there is none. */
  reason: string;
}

/** Why one grader or judge went unmeasured on `count` trials. */
export interface CauseSummary extends Omit<UnmeasuredScore, "metric"> {
  metrics: string[];
  count: number;
}

// A reason may be unique to its case, and the tally is written with every commit.
const reasonsKept = 12;
const reasonsShown = 5;

export function countCause(
  causes: Record<string, CauseTally>,
  { status, code, reason }: Omit<UnmeasuredScore, "metric">,
  count = 1,
): void {
  const cause = causes[code] ?? { status, code, reason: "", count: 0 };
  causes[code] = cause;
  cause.count += count;
  cause.reasons ??= [];
  const known = cause.reasons.find((each) => each.reason === reason);
  if (known) known.count += count;
  else if (cause.reasons.length >= reasonsKept) cause.reason ||= reason;
  else {
    cause.reasons.push({ reason, count });
    cause.reasons.sort((a, b) => (a.reason < b.reason ? -1 : 1));
  }
}

export function mergeCauses(total: Record<string, CauseTally>, part: Record<string, CauseTally>) {
  for (const { reasons = [], count, ...cause } of Object.values(part)) {
    for (const each of reasons) countCause(total, { ...cause, reason: each.reason }, each.count);
    const merged = total[cause.code] ?? { ...cause, count: 0 };
    merged.count += reasons.reduce((left, each) => left - each.count, count);
    merged.reason ||= cause.reason;
    total[cause.code] = merged;
  }
}

/** The most frequent reasons, and one entry for all the others. */
function byReason({ reasons = [], reason, count }: CauseTally) {
  const sorted = [...reasons].sort((a, b) => b.count - a.count);
  const shown = sorted.slice(0, reasonsShown);
  const others = shown.reduce((left, each) => left - each.count, count);
  if (others === 0) return shown;
  const next = sorted[reasonsShown];
  const sample = next?.reason ?? reason;
  const alike = others === (next?.count ?? 1);
  const lead = shown.length > 0 ? "Other reasons, for example: " : "For example: ";
  return [...shown, { reason: alike ? sample : lead + sample, count: others }];
}

/** `step` is the metric of the grader or judge that gives `metric`. The largest group comes first. */
export function summarizeCauses(
  tallied: readonly { metric: string; step: string; causes: Record<string, CauseTally> }[],
): CauseSummary[] {
  const groups = new Map<string, { cause: CauseTally; metrics: string[] }>();
  for (const { metric, step, causes } of tallied) {
    for (const cause of Object.values(causes).sort((a, b) => (a.code < b.code ? -1 : 1))) {
      const key = `${cause.code} ${step}`;
      const group = groups.get(key) ?? { cause, metrics: [] };
      group.metrics.push(metric);
      // A judge that fails does so for all its criteria at once, which is one failure.
      if (cause.count > group.cause.count) group.cause = cause;
      groups.set(key, group);
    }
  }
  return [...groups.values()]
    .flatMap(({ cause, metrics }) =>
      byReason(cause).map((each) => ({ status: cause.status, code: cause.code, ...each, metrics })),
    )
    .sort((a, b) => b.count - a.count);
}
