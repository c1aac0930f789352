import { setMaxListeners } from "node:events";
import type { Machine } from "@scorecast/adapters";
import {
  type CallControl,
  formatValue,
  hasEnded,
  jobSliceMs,
  ordinalsIn,
  type Range,
  type Turns,
} from "@scorecast/core";
import {
  isTransient,
  type RunControls,
  readRanges,
  readRunControls,
  retryWhileTransient,
  type ScorecardRow,
} from "@scorecast/store";
import pLimit, { type LimitFunction } from "p-limit";
import type { Engine } from "../engine.ts";
import { changeRun } from "../scorecards/change-run.ts";
import { concludeGate } from "../scorecards/gate.ts";
import { accountOf, budgetSpent, spentUsd } from "../scorecards/usage.ts";
import { RunTools } from "../steps/run-tools.ts";
import type { Batch } from "./batch.ts";
import { batchReads } from "./batch-reads.ts";
import { commitSpend } from "./commit-batch.ts";
import { commitUntilStored } from "./commit-until-stored.ts";
import { Committer } from "./committer.ts";
import { abortsCalls, type LiveEvent, type LiveState, nextState } from "./live-state.ts";
import { replyCache } from "./reply-cache.ts";
import { WaitNotice } from "./wait-notice.ts";

const smallCaseBytes = 16 * 1024;

/** Thrown in place of a call that may not be made. The job hands its case back. */
export class Interrupted extends Error {}

export interface WorkerContext {
  engine: Engine;
  runtime: string;
  machine: Machine;
  slots: LimitFunction;
  /** For the large cases that its jobs hold, in bytes. */
  memory: Turns;
  /** One at a time, of whichever run. */
  suspects: LimitFunction;
  /** Aborts when the worker gives up, which ends its waits for the database. */
  stopping: AbortSignal;
  /** Past this time without a heartbeat, others may have taken its jobs over. */
  trustedUntil: number;
}

/** One worker's view of a scorecard that it has jobs of: may it go on, and with what. */
export class LiveRun {
  jobs = 0;
  readonly committer = new Committer((batch) => this.#commit(batch));
  /** The tickets whose last call has not been answered. */
  readonly calling = new Set<number>();
  readonly #abort = new AbortController();
  readonly #slots: LimitFunction;
  readonly #arrivals: { from: number; go(): void }[] = [];
  readonly #wait = new WaitNotice((reason) => {
    const { log } = this.worker.engine.config;
    log.warn({ scorecard: this.scorecard.id }, reason ?? "The run is no longer waiting");
    if (this.#state === "running") this.flush().catch(() => {});
  });
  #state: LiveState = "idle";
  #stored: RunControls | undefined;
  /** In an outage, the ticket of the one job that stays to find out when it is over. */
  #prober = 0;
  #committedUsd = 0;
  #uncommittedUsd = 0;
  #tools: RunTools | undefined;

  constructor(
    readonly worker: WorkerContext,
    readonly scorecard: ScorecardRow,
  ) {
    setMaxListeners(0, this.#abort.signal);
    this.#slots = pLimit(scorecard.plan.concurrency);
  }

  /** Aborts calls and processes in flight. */
  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  get batch(): Batch {
    return this.committer.batch;
  }

  /** Workers learn of each other's spend only through commits. */
  get sharesBudget(): boolean {
    return this.#stored?.budgetUsd != null && !this.worker.engine.config.soleWorkerId;
  }

  get tools(): RunTools {
    const { engine, machine, stopping } = this.worker;
    const { plan, workspaceId } = this.scorecard;
    const cache = () => replyCache(engine, workspaceId, stopping, () => this.batch);
    this.#tools ??= new RunTools(engine, workspaceId, plan, {
      machine,
      signal: stopping,
      cache: plan.cache ? cache() : undefined,
      outputCache: plan.reuseOutputs ? cache() : undefined,
    });
    return this.#tools;
  }

  /** Jobs that start together read their cases in one query, unless those are large. */
  readonly readSmall = batchReads((ranges: Range[]) => {
    const { engine, stopping } = this.worker;
    return retryWhileTransient(stopping, () =>
      readRanges(
        engine.db,
        this.scorecard,
        ranges.map((range) => ordinalsIn(this.scorecard, range)),
        smallCaseBytes,
      ),
    );
  });

  /** Holds a job that came ahead of its turn until the run and the worker both have room. */
  async inTurn<T>(range: Range, work: () => Promise<T>): Promise<T> {
    // The queue hands out one commit's jobs in any order, but people watch a run from the top.
    await new Promise<void>((go) => {
      if (this.#arrivals.push({ from: range.from, go }) > 1) return;
      setImmediate(() => {
        for (const { go } of this.#arrivals.splice(0).sort((a, b) => a.from - b.from)) go();
      });
    });
    return this.#slots(() => this.worker.slots(work));
  }

  readonly #readTogether = batchReads(async (tickets: number[]) => {
    await this.#read();
    return tickets;
  });

  flush(): Promise<void> {
    return this.committer.flush();
  }

  move(event: LiveEvent): void {
    this.#state = nextState(this.#state, event);
    if (!abortsCalls(this.#state) || this.signal.aborted) return;
    if (this.#state === "ended" && this.calling.size > 0) this.batch.cutOff = true;
    this.#abort.abort(new Interrupted());
  }

  /** Undefined if the job may not run at all. It reads the scorecard only for a new ticket. */
  async rangeOf(ticket: number): Promise<Range | undefined> {
    if (ticket >= (this.#stored?.work.nextTicket ?? 0)) await this.#readTogether(ticket);
    if (this.#stored?.status === "QUEUED") this.batch.of(ticket);
    return this.#state === "ended" ? undefined : this.#stored?.work.tickets[ticket];
  }

  /** After a pause or a resume. Secrets are read anew, as a wrong key may have been mended. */
  async refresh(): Promise<void> {
    await this.#read();
    this.#tools = undefined;
  }

  mayContinue(ticket: number): boolean {
    if (performance.now() > this.worker.trustedUntil) return false;
    return this.#state === "running" && this.#stored?.work.tickets[ticket] !== undefined;
  }

  pause(reason: string): void {
    this.move("pause");
    this.#tools = undefined;
    this.batch.pause ??= reason;
    this.flush().catch(() => {});
  }

  /** For the calls of the judge with that metric, or of the harness. */
  control(ticket: number, judgeMetric: string | null): CallControl {
    return {
      signal: this.signal,
      admit: () => {
        if (this.mayContinue(ticket)) this.#checkBudget();
        if (!this.mayContinue(ticket)) throw new Interrupted();
        this.calling.add(ticket);
      },
      waiting: (reason, failure) => {
        this.#wait.report(reason, failure !== undefined);
        if (failure === undefined || (this.#wait.outageMs ?? 0) < jobSliceMs) return;
        // The other jobs hand their cases back, so that other runs can have their slots.
        if (!this.#stored?.work.tickets[this.#prober]) this.#prober = ticket;
        if (ticket !== this.#prober) throw new Interrupted();
      },
      spend: (costUsd, { usage, estimateUsd } = {}) => {
        this.calling.delete(ticket);
        const account = accountOf(this.batch.usage, judgeMetric);
        const usd = costUsd ?? estimateUsd ?? 0;
        account.calls += 1;
        if (costUsd === null) account.unpricedCalls += 1;
        account.costUsd += usd;
        account.inputTokens += usage?.inputTokens ?? 0;
        account.outputTokens += usage?.outputTokens ?? 0;
        this.#uncommittedUsd += usd;
      },
    };
  }

  async #commit(batch: Batch): Promise<void> {
    const { engine, stopping } = this.worker;
    batch.waiting = this.#wait.reason;
    batch.inOutage = this.#wait.outageMs !== undefined;
    try {
      // Later batches end jobs, which would pass the lost results off as stored.
      if (this.#state === "lostCommit") {
        await commitSpend(engine, this.scorecard, batch);
        throw new Interrupted("An earlier commit of this run failed.");
      }
      const run = await commitUntilStored(engine, this.scorecard, batch, stopping);
      this.#uncommittedUsd -= spentUsd(batch.usage);
      if (run) this.#committedUsd = spentUsd(run.usage);
      if (batch.pause) this.move("pauseStored");
      this.#observe(run);
      if (run?.status === "COMPLETED") concludeGate(engine, this.scorecard);
    } catch (error) {
      if (this.#state === "lostCommit") throw error;
      this.move("loseCommit");
      await this.fail(error);
      await commitSpend(engine, this.scorecard, batch);
      throw error;
    }
  }

  /** A fault of ours that would only recur ends the run, so that it spends nothing more. */
  async fail(error: unknown): Promise<void> {
    const { engine } = this.worker;
    engine.config.log.error({ err: error, scorecard: this.scorecard.id }, "A run could not go on");
    this.move("abort");
    if (isTransient(error)) return;
    await changeRun(engine, this.scorecard, (run) => {
      run.status = "FAILED";
      run.statusReason =
        "Scorecast met an internal error; see the worker's log. Retry keeps what was measured.";
    });
  }

  #checkBudget(): void {
    const budgetUsd = this.#stored?.budgetUsd ?? null;
    if (budgetUsd === null || !budgetSpent(budgetUsd, this.#committedUsd + this.#uncommittedUsd))
      return;
    this.pause(
      `The budget of ${formatValue(budgetUsd, "USD")} is spent. Resume with a higher one.`,
    );
  }

  async #read(): Promise<void> {
    const { engine, stopping } = this.worker;
    const stored = await retryWhileTransient(stopping, () =>
      readRunControls(engine.db, this.scorecard),
    );
    // While our own commit is under way, the stored figure may or may not hold its spend.
    if (stored && !this.committer.busy) {
      this.#committedUsd = Math.max(this.#committedUsd, spentUsd(stored.usage));
    }
    this.#observe(stored);
  }

  #observe(stored: RunControls | undefined): void {
    if (stored && stored.seq >= (this.#stored?.seq ?? 0)) this.#stored = stored;
    const newest = stored && this.#stored;
    if (!newest || hasEnded(newest)) this.move("sawEnded");
    else this.move(newest.status === "PAUSED" || newest.work.pausing ? "sawPaused" : "sawRunning");
  }
}
