import { addSpend, alertsOnScore, tallyCase } from "@scorecast/core";
import {
  holdTraces,
  insertScoredTraces,
  type MonitorKey,
  releaseTraces,
  type ScoredTrace,
} from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { changeMonitor } from "./change-monitor.ts";
import type { TraceResult } from "./score-trace.ts";

/** What became of a trace that a worker took. */
export interface Attempt {
  traceId: string;
  /** "unfinished": the worker is stopping, and another is to take the trace. */
  result: TraceResult | "deleted" | "unfinished";
  versions: string[];
  spend: { calls: number; unpricedCalls: number; costUsd: number };
}

export interface ScoreBatch {
  workerId: string;
  attempts: Attempt[];
  /** What the worker's calls are waiting for. */
  waiting: string | undefined;
}

/** How much the newest trace counts in what a trace is expected to cost. */
const newestWeight = 0.2;

/**
 * Stores scores with their sums and alerts. A trace that the worker no longer holds is left out, so
 * neither a repeated commit nor a worker that was taken for dead counts one twice.
 */
export async function commitScores(engine: Engine, key: MonitorKey, batch: ScoreBatch) {
  const { workerId, attempts, waiting = null } = batch;
  const idsOf = (some: Attempt[]) => some.map(({ traceId }) => traceId);
  await changeMonitor(engine, key, async (change) => {
    const { monitor } = change;
    const { state } = monitor;
    const { db } = change.engine;
    const own = await releaseTraces(db, key, {
      workerId,
      ended: idsOf(attempts.filter(({ result }) => result !== "unfinished")),
      unfinished: idsOf(attempts.filter(({ result }) => result === "unfinished")),
    });
    const stored = await holdTraces(db, key.workspaceId, idsOf(attempts));
    const byId = new Map(attempts.map((attempt) => [attempt.traceId, attempt]));
    const scored: ScoredTrace[] = [];
    for (const trace of own.sort((a, b) => a.arrivedAt.getTime() - b.arrivedAt.getTime())) {
      const { traceId, result, spend, versions } = byId.get(trace.traceId) as Attempt;
      const { counts, tally } = change.sumsOf(trace);
      const { costUsd } = spend;
      counts.calls += spend.calls;
      counts.unpricedCalls += spend.unpricedCalls;
      counts.costUsd += costUsd;
      addSpend(monitor, costUsd);
      if (result === "unfinished") continue;
      if (result === "deleted" || !stored.has(traceId)) {
        counts.deleted += 1;
        continue;
      }
      const { verdict, scores, covered, crashed } = result;
      const usual = state.usdPerTrace ?? costUsd;
      if (spend.calls > 0 || (covered && !crashed))
        state.usdPerTrace = usual + newestWeight * (costUsd - usual);
      counts.covered += Number(covered);
      tallyCase(tally, [], [result]);
      scored.push({ traceId, seq: ++monitor.seq, verdict, scores, versions, costUsd });
      if (monitor.plan) await change.record(alertsOnScore(monitor, result));
    }
    await insertScoredTraces(db, key, scored);
    if (waiting !== state.waiting) change.touch();
    state.waiting = waiting;
  });
}
