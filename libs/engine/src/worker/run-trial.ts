import type { CaseWorkbench } from "@scorecast/adapters";
import {
  type Cause,
  caseVerdict,
  maxStrikes,
  notMeasured,
  type Observation,
  type PinnedHarness,
  RunMustPause,
  type StepResult,
  type TrialNote,
  trialNotes,
  weigh,
} from "@scorecast/core";
import type { Job, Trial } from "@scorecast/store";
import { accountOf, userAccount } from "../scorecards/usage.ts";
import { uuidOf } from "../sha256.ts";
import type { Step } from "../steps/run-tools.ts";
import { Interrupted, type LiveRun } from "./live-run.ts";

/** What a retry keeps from its parent, by the number that the step had there. */
export type KeptSteps = ReadonlyMap<number, StepResult>;

export type TrialOutcome = "settled" | "interrupted" | { continueOn: string };

const noOutput: Cause = {
  code: "NO_OUTPUT",
  reason: "No output was recorded for this case. Add one to the outputs, or limit the run.",
};
const internalError: Cause = {
  code: "INTERNAL",
  reason: "Scorecast met an internal error; see the worker's log. Retry scores this again.",
};
const crashedWorkers: Cause = {
  code: "INTERNAL",
  reason: `A worker died ${maxStrikes} times while it ran this case. Check its memory and its log, then retry.`,
};

/** Takes one trial from wherever it stands as far as this worker can. */
export async function runTrial(
  run: LiveRun,
  job: Job,
  trial: Trial,
  kept?: KeptSteps,
): Promise<TrialOutcome> {
  const { plan } = run.scorecard;
  const workbench = run.worker.machine.workbench({
    case: trial.case,
    dir: plan.dir,
    fileHashes: plan.fileHashes,
    restore: trial.observation?.snapshot,
    signal: run.signal,
  });
  try {
    return await new TrialRun(run, job, trial, workbench).advance(kept);
  } catch (error) {
    if (error instanceof RunMustPause) run.pause(error.message);
    else if (!isInterruption(run, error)) throw error;
    return "interrupted";
  } finally {
    await workbench.dispose();
  }
}

function isInterruption(run: LiveRun, error: unknown): boolean {
  return error instanceof Interrupted || error instanceof RunMustPause || run.signal.aborted;
}

class TrialRun {
  constructor(
    private readonly run: LiveRun,
    private readonly job: Job,
    private readonly trial: Trial,
    private readonly workbench: CaseWorkbench,
  ) {}

  async advance(kept: KeptSteps | undefined): Promise<TrialOutcome> {
    const { run, job, trial } = this;
    const { plan, origin } = run.scorecard;
    const steps = run.tools.stepsFor(trial.case);
    const skipCause =
      plan.unavailable ?? ((job.range.strikes ?? 0) >= maxStrikes ? crashedWorkers : undefined);

    const unobserved = !trial.observation || trial.observation.unfinished;
    if (unobserved && !skipCause && plan.harness && origin !== "RESCORE") {
      await this.observe(plan.harness);
    }

    const { observation } = trial;
    for (const [index, step] of steps.entries()) {
      if (index < trial.stepsDone) continue;
      let result = keptResult(kept, step);
      if (!result && observation && !observation.failure && !skipCause) {
        const runtime = step.scorer.unavailable ? null : step.scorer.runtime;
        if (runtime && runtime !== run.worker.runtime) return { continueOn: runtime };
        if (!run.mayContinue(job.ticket)) return "interrupted";
        result = await this.measure(step, observation);
      }
      result ??= notMeasured(step.metrics, skipCause ?? observation?.failure ?? noOutput);

      trial.scores = [
        ...trial.scores,
        ...result.scores.map((score) => ({ ...score, step: index })),
      ];
      trial.stepsDone = index + 1;
      if (result.detail) {
        run.batch.addDetail(job.ticket, {
          ordinal: trial.ordinal,
          step: index,
          detail: result.detail,
        });
      }
      if (trial.stepsDone < steps.length) this.write();
    }

    const weighed = trial.scores.map((score) => weigh(score, steps[score.step]?.metrics ?? []));
    const { harness = plan.localHarness, required } = plan;
    trial.verdict = caseVerdict(weighed, observation?.failure, required);
    this.write(trialNotes({ harness, required }, steps, trial, weighed));
    return "settled";
  }

  /** The observation is stored before it is judged, so a crash never repeats an agent's run for its judge. */
  private async observe(harness: PinnedHarness): Promise<void> {
    const { run, job, trial, workbench } = this;
    const observation = await this.guarded(
      async () =>
        (await run.tools.harness(harness))(
          {
            case: trial.case,
            trial: trial.trial,
            workbench,
            conversationId: uuidOf(`${run.scorecard.id} ${trial.ordinal}`),
            kept: trial.observation,
            keep: (unfinished) => this.store(unfinished),
          },
          { harness: run.control(job.ticket, null), user: run.control(job.ticket, userAccount) },
        ),
      (): Observation => ({
        output: "",
        trace: [],
        snapshot: {},
        failure: { ...internalError, blame: "outside" },
      }),
    );
    if (observation.reused) run.batch.usage.harness.cacheHits += 1;
    await this.store(observation);
  }

  private async store(observation: Observation): Promise<void> {
    const { run, job, trial } = this;
    // A turn that an aborted process reported is no result.
    run.signal.throwIfAborted();
    trial.observation = observation;
    run.batch.addObservation(job.ticket, {
      caseId: trial.case.id,
      trial: trial.trial,
      observation,
    });
    this.write();
    await run.flush();
  }

  private async measure(step: Step, observation: Observation): Promise<StepResult> {
    const { run, job, trial, workbench } = this;
    const { metric, runtime } = step.scorer;
    const input = {
      case: trial.case,
      observation,
      against: trial.against,
      workbench,
      earlier: trial.scores,
    };
    const result = await this.guarded(
      () => run.tools.run(step, input, run.control(job.ticket, metric)),
      () => notMeasured(step.metrics, internalError),
    );
    const { detail } = result;
    if (detail?.cacheHits) accountOf(run.batch.usage, metric).cacheHits += detail.cacheHits;
    return detail && runtime ? { ...result, detail: { ...detail, runtime } } : result;
  }

  /** A bug in one step costs one case its scores, not the run. */
  private async guarded<T>(attempt: () => Promise<T>, onBug: () => T): Promise<T> {
    const { run } = this;
    try {
      const outcome = await attempt();
      // What an aborted process reports is no result.
      run.signal.throwIfAborted();
      return outcome;
    } catch (error) {
      if (isInterruption(run, error)) throw error;
      const place = { scorecard: run.scorecard.id, case: this.trial.case.id };
      run.worker.engine.config.log.error({ err: error, ...place }, "A step failed unexpectedly");
      return onBug();
    }
  }

  private write(notes?: TrialNote[]): void {
    const { ordinal, caseOrdinal, trial, stepsDone, verdict, scores } = this.trial;
    const row = {
      ordinal,
      caseOrdinal,
      caseId: this.trial.case.id,
      trial,
      stepsDone,
      verdict,
      scores,
      notes,
    };
    this.run.batch.addResult(this.job.ticket, row);
  }
}

/**
 * Goes by the metric, as a judge that is found only now may bring members, which shift the steps.
 * A scorer with members always runs again, as their scores may be new.
 */
function keptResult(kept: KeptSteps | undefined, { scorer }: Step): StepResult | undefined {
  if (!kept || scorer.members.length > 0) return undefined;
  const prefix = `${scorer.metric}:`;
  return [...kept.values()].find(({ scores }) => `${scores[0]?.metric}:`.startsWith(prefix));
}
