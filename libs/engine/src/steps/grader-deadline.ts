import { once, setMaxListeners } from "node:events";
import type { Worker } from "node:worker_threads";
import {
  type Effort,
  jsonLength,
  limits,
  NotMeasured,
  notMeasured,
  openScorer,
  type PinnedScorer,
  type ScorerInput,
  type SpecIssue,
  type StepResult,
  scorerMetrics,
  Turns,
} from "@scorecast/core";
import { startModule } from "@scorecast/store";
import type { GraderJob, GraderReply } from "./grader-thread.ts";

/** On this much, even quadratic work takes only milliseconds. */
const smallLength = 32_768;

const efforts = new WeakMap<PinnedScorer, Effort>();

function needsThread(job: GraderJob): boolean {
  let effort = efforts.get(job.scorer);
  if (!effort) {
    const { kind, scorer } = openScorer(job.scorer);
    effort = kind.effort?.(scorer.config) ?? "slight";
    efforts.set(job.scorer, effort);
  }
  return effort === "by-size" ? jsonLength(job, smallLength) > smallLength : effort === "unbounded";
}

/** For one run or one submit: computing that could take long goes to a thread, which can be stopped. */
export class GraderDeadline {
  readonly #ownTurns = new Turns(1);

  constructor(
    private readonly workspaceId: string,
    private readonly stopped?: AbortSignal,
    private readonly timeoutMs: number = limits.graderMs,
  ) {
    if (stopped) setMaxListeners(0, stopped);
  }

  /** Undefined for a scorer that is quicker to run in place. */
  run(
    scorer: PinnedScorer,
    { workbench: _, ...input }: ScorerInput,
  ): Promise<StepResult> | undefined {
    if (!needsThread({ scorer, input })) return undefined;
    return this.#inThread({ scorer, input }, (cause) => notMeasured(scorerMetrics(scorer), cause));
  }

  async problemOf(pinned: PinnedScorer): Promise<SpecIssue | undefined> {
    const { kind, scorer } = openScorer(pinned);
    if (!kind.problem || !needsThread({ scorer: pinned })) return kind.problem?.(scorer.config);
    return this.#inThread({ scorer: pinned }, ({ reason }) => ({
      path: "config",
      message: reason,
    }));
  }

  async #inThread<T>(job: GraderJob, onStopped: (cause: NotMeasured) => T): Promise<T> {
    const { stopped } = this;
    stopped?.throwIfAborted();
    const done = new AbortController();
    const stop = () => done.abort(stopped?.reason);
    stopped?.addEventListener("abort", stop);
    try {
      await this.#ownTurns.take("", 1, done.signal);
      return (await inGraderThread(this.workspaceId, job, this.timeoutMs, done)) as T;
    } catch (error) {
      if (error instanceof NotMeasured) return onStopped(error);
      throw error;
    } finally {
      stopped?.removeEventListener("abort", stop);
      done.abort(null);
    }
  }
}

const idleMs = 30_000;
const remedy =
  "Simplify its config, such as a schema that refers to itself, or use a script grader.";

// By workspace. As a run takes one thread at a time, a run of slow cases leaves room for others.
const threadTurns = new Turns(4, 2);
const idle = new Map<Worker, NodeJS.Timeout>();

/** Throws `NotMeasured` if the job takes too long or too much. `until` also ends its turn. */
async function inGraderThread(
  workspaceId: string,
  job: GraderJob,
  timeoutMs: number,
  until: AbortController,
): Promise<unknown> {
  await threadTurns.take(workspaceId, 1, until.signal);
  const thread = await takeThread();
  const late = `The grader ran for more than ${timeoutMs / 1000} s, and was stopped. ${remedy}`;
  const timer = whenOverdue(timeoutMs, () => until.abort(new NotMeasured("TIMEOUT", late)));
  let reply: GraderReply;
  try {
    thread.postMessage(job);
    [reply] = await once(thread, "message", { signal: until.signal });
  } catch (error) {
    void thread.terminate();
    until.signal.throwIfAborted();
    if ((error as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    throw new NotMeasured("SCRIPT_FAILED", `The grader ran out of memory. ${remedy}`);
  } finally {
    clearInterval(timer);
  }
  park(thread);
  if ("bug" in reply) throw reply.bug;
  return reply.outcome;
}

/** A busy machine is no fault of the grader's, so the process must have computed for that long too. */
function whenOverdue(timeoutMs: number, stop: () => void): NodeJS.Timeout {
  const before = process.cpuUsage();
  let rounds = 0;
  return setInterval(() => {
    const { user, system } = process.cpuUsage(before);
    if (++rounds >= 6 || (user + system) / 1000 >= 0.9 * timeoutMs) stop();
  }, timeoutMs);
}

async function takeThread(): Promise<Worker> {
  for (const [thread, timer] of idle) {
    idle.delete(thread);
    clearTimeout(timer);
    thread.ref();
    return thread;
  }
  const resourceLimits = { maxOldGenerationSizeMb: 256 };
  const thread = startModule("grader-thread", import.meta.url, { resourceLimits });
  // One that fails as it is being stopped has nobody left to tell.
  thread.on("error", () => {});
  await once(thread, "message");
  return thread;
}

function park(thread: Worker): void {
  const end = () => idle.delete(thread) && thread.terminate();
  thread.unref();
  idle.set(thread, setTimeout(end, idleMs).unref());
}
