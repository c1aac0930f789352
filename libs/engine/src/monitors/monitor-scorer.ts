import { setTimeout } from "node:timers/promises";
import {
  type CallControl,
  formatValue,
  type MonitorPlan,
  maxStrikes,
  monitorDefaults,
  NotMeasured,
} from "@scorecast/core";
import {
  type ClaimedTrace,
  claimTraces,
  type MonitorKey,
  type MonitorRow,
  readSpans,
  retryWhileTransient,
} from "@scorecast/store";
import { RunTools } from "../steps/run-tools.ts";
import type { WorkerContext } from "../worker/live-run.ts";
import { WaitNotice } from "../worker/wait-notice.ts";
import { type Attempt, commitScores } from "./commit-scores.ts";
import { scoreTrace, unscorable } from "./score-trace.ts";

const commitEveryMs = 200;
/** Tools keep the secrets that they have read, and a wrong key may have been mended since. */
const toolsLastMs = 30_000;
const smallTraceBytes = 16 * 1024;
const keepPlaceMs = 30_000;

/** One worker's scoring for one monitor. */
export class MonitorScorer {
  /** From the claim until the commit. */
  readonly holding = new Set<string>();
  readonly #running = new Set<Promise<void>>();
  #newest: Promise<void> | undefined;
  readonly #attempts: Attempt[] = [];
  #committing: Promise<void> | undefined;
  #tools: { of: string; madeAt: number; tools: RunTools } | undefined;
  readonly #wait = new WaitNotice(() => this.#closed || this.#commitSoon());
  #closed = false;
  #commitWanted = false;

  constructor(
    private readonly worker: WorkerContext,
    private readonly workerId: string,
    private readonly key: MonitorKey,
    private readonly onCommit: () => void,
  ) {}

  get idle(): boolean {
    return this.holding.size === 0 && !this.#committing;
  }

  /** The traces whose scorers are still at work. */
  get running(): number {
    return this.#running.size;
  }

  async take(monitor: MonitorRow, limit: number): Promise<void> {
    const { plan } = monitor;
    if (!plan || limit <= 0) return;
    const claim = { workerId: this.workerId, holding: [...this.holding], limit };
    const tools = this.#toolsFor(plan);
    for (const trace of await claimTraces(this.worker.engine.db, monitor, claim)) {
      this.holding.add(trace.traceId);
      const ahead = this.#newest;
      const running = this.#attempt(monitor, { plan, tools }, trace).then(async (attempt) => {
        // Crashes need no judge. If they overtook the rest, a burst would open with a row of failures.
        if (typeof attempt.result === "object" && attempt.result.crashed)
          await Promise.race([ahead, setTimeout(keepPlaceMs, undefined, { ref: false })]);
        this.#running.delete(running);
        this.#attempts.push(attempt);
        this.#commitSoon();
      });
      this.#running.add(running);
      this.#newest = running;
    }
  }

  /** Resolves once all that it took is stored or handed back. */
  async drained(): Promise<void> {
    await Promise.all(this.#running);
    this.#closed = true;
    await this.#committing;
  }

  #toolsFor(plan: MonitorPlan): RunTools {
    const { engine, machine, stopping: signal } = this.worker;
    const of = JSON.stringify(plan);
    if (this.#tools?.of !== of || performance.now() - this.#tools.madeAt > toolsLastMs) {
      const { workspaceId } = this.key;
      const tools = new RunTools(
        engine,
        workspaceId,
        { ...plan, casePins: null },
        { machine, signal },
      );
      this.#tools = { of, tools, madeAt: performance.now() };
    }
    return this.#tools.tools;
  }

  async #attempt(
    monitor: MonitorRow,
    { plan, tools }: { plan: MonitorPlan; tools: RunTools },
    trace: ClaimedTrace,
  ): Promise<Attempt> {
    const { worker } = this;
    const { engine, stopping, memory } = worker;
    const { traceId, bytes } = trace;
    const spend = { calls: 0, unpricedCalls: 0, costUsd: 0 };
    const ending = (result: Attempt["result"]) => ({
      traceId,
      result,
      spend,
      versions: monitor.versions,
    });
    if (trace.strikes >= maxStrikes) return ending(unscorable(tools, traceId, true));
    // What hangs on the worker's own signal would be kept for as long as the worker lives.
    const ended = new AbortController();
    const end = () => ended.abort(stopping.reason ?? null);
    stopping.addEventListener("abort", end);
    try {
      stopping.throwIfAborted();
      // All monitors share one key, whose share leaves the rest to runs.
      if (bytes > smallTraceBytes) await memory.take("monitors", bytes, ended.signal);
      const spans = await retryWhileTransient(stopping, () =>
        readSpans(engine.db, monitor.workspaceId, traceId),
      );
      if (spans.length === 0) return ending("deleted");
      const control = { ...this.#control(monitor, trace, spend), signal: ended.signal };
      return ending(await scoreTrace({ worker, plan, tools, control }, traceId, spans));
    } catch (err) {
      if (stopping.aborted) return ending("unfinished");
      engine.config.log.error({ err, trace: traceId }, "A monitor could not score a trace");
      return ending(unscorable(tools, traceId, false));
    } finally {
      stopping.removeEventListener("abort", end);
      end();
    }
  }

  /** A call sits out its provider's trouble for as long as its trace may wait. */
  #control(
    { spec, now }: MonitorRow,
    { dueAt }: ClaimedTrace,
    spend: Attempt["spend"],
  ): Omit<CallControl, "signal"> {
    const { maxWaitSec = monitorDefaults.maxWaitSec } = spec;
    const giveUpAt = performance.now() + dueAt.getTime() + maxWaitSec * 1000 - now;
    return {
      admit() {},
      waiting: (reason, failure) => {
        this.#wait.report(reason, failure !== undefined);
        if (performance.now() < giveUpAt) return;
        const waited = formatValue(maxWaitSec, "SECONDS");
        throw new NotMeasured(
          "PROVIDER_ERROR",
          `The trace had waited ${waited}. ${failure ?? reason}`,
        );
      },
      spend(costUsd, { estimateUsd } = {}) {
        spend.calls += 1;
        spend.unpricedCalls += Number(costUsd === null);
        spend.costUsd += costUsd ?? estimateUsd ?? 0;
      },
    };
  }

  #commitSoon(): void {
    this.#commitWanted = true;
    this.#committing ??= this.#commitAll();
  }

  async #commitAll(): Promise<void> {
    const { engine, stopping } = this.worker;
    while (this.#commitWanted) {
      this.#commitWanted = false;
      const pause = setTimeout(commitEveryMs);
      const attempts = this.#attempts.splice(0);
      const batch = { workerId: this.workerId, attempts, waiting: this.#wait.reason };
      try {
        await retryWhileTransient(stopping, () => commitScores(engine, this.key, batch));
        for (const { traceId } of attempts) this.holding.delete(traceId);
        this.onCommit();
      } catch (err) {
        // They stay held until this worker ends, so that they are not paid for again and again.
        engine.config.log.error({ err, monitor: this.key.name }, "Scores could not be stored");
      }
      await pause;
    }
    this.#committing = undefined;
  }
}
