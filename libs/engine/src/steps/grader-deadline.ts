import { setMaxListeners } from "node:events";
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
import type { GraderJob } from "./grader-thread.ts";
import { inGraderThread } from "./grader-threads.ts";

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
