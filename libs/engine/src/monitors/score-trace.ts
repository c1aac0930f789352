import {
  type CallControl,
  type Cause,
  caseVerdict,
  failureIn,
  type MonitorPlan,
  maxStrikes,
  NotMeasured,
  notMeasured,
  RunMustPause,
  type Score,
  type Span,
  shortenMiddle,
  type TraceOutcome,
  type TrialNote,
  traceCase,
  traceToObservation,
  uncheckedNotes,
  type WeighedScore,
  weigh,
} from "@scorecast/core";
import type { RunTools } from "../steps/run-tools.ts";
import type { WorkerContext } from "../worker/live-run.ts";

/** Production's scores are many, and are kept without the prompts and replies behind them. */
const longestReason = 2000;

const internalError: Cause = {
  code: "INTERNAL",
  reason: "Scorecast met an internal error; see the worker's log.",
};
const crashedWorkers: Cause = {
  code: "INTERNAL",
  reason: `A worker died ${maxStrikes} times while it scored this trace. Check its memory and its log.`,
};

export interface Scoring {
  worker: Pick<WorkerContext, "engine" | "machine">;
  plan: MonitorPlan;
  tools: RunTools;
  control: CallControl;
}

export type TraceResult = TraceOutcome & { scores: Score[]; notes?: TrialNote[] };

/** Takes a trace through the steps that a run would. Throws only once `control` is aborted. */
export async function scoreTrace(
  { worker, plan, tools, control }: Scoring,
  traceId: string,
  spans: readonly Span[],
): Promise<TraceResult> {
  const trace = traceToObservation(spans);
  const { observation } = trace;
  const item = traceCase(traceId, trace);
  // An app that fails without an answer has failed its user, as a harness that crashes has.
  const error = observation.noAnswer && failureIn(observation);
  if (error) {
    const reason = `The app failed, and gave no answer: ${error}`;
    const crash = withoutScores(tools, traceId, { code: "HARNESS_FAILED", reason });
    return { ...crash, verdict: "FAIL", notes: ["failedUnchecked"], covered: true, crashed: true };
  }

  const { signal } = control;
  const workbench = worker.machine.workbench({ case: item, ...plan, signal });
  const weighed: WeighedScore[] = [];
  try {
    for (const step of tools.stepsFor(item)) {
      const input = {
        case: item,
        observation,
        workbench,
        earlier: weighed.map(({ score }) => score),
      };
      const { scores } = await tools.run(step, input, control).catch((err: unknown) => {
        signal.throwIfAborted();
        return notMeasured(step.metrics, causeOf(worker, err, traceId));
      });
      // What an aborted process reports is no result.
      signal.throwIfAborted();
      for (const score of scores) weighed.push(weigh(score, step.metrics));
    }
  } finally {
    await workbench.dispose();
  }
  return conclude(traceId, weighed, plan.required);
}

function causeOf({ engine }: Scoring["worker"], err: unknown, trace: string): Cause {
  // Traffic does not pause, so a key that is refused costs its traces their scores.
  if (err instanceof RunMustPause) return { code: "PROVIDER_ERROR", reason: err.message };
  if (err instanceof NotMeasured) return err;
  engine.config.log.error({ err, trace }, "A monitor's step failed unexpectedly");
  return internalError;
}

/** For a trace that brings workers down, or that Scorecast itself fails to read. */
export function unscorable(tools: RunTools, traceId: string, crashed: boolean): TraceResult {
  return withoutScores(tools, traceId, crashed ? crashedWorkers : internalError);
}

function withoutScores(tools: RunTools, traceId: string, cause: Cause): TraceResult {
  const metrics = tools.stepsFor({ id: traceId, task: "" }).flatMap((step) => step.metrics);
  const scores = notMeasured(metrics, cause).scores.map(shortened);
  return { traceId, scores, verdict: "UNDECIDED", covered: false, reason: cause.reason };
}

function shortened(score: Score): Score {
  return score.reason ? { ...score, reason: shortenMiddle(score.reason, longestReason) } : score;
}

function conclude(traceId: string, weighed: WeighedScore[], required: string[] = []): TraceResult {
  const verdict = caseVerdict(weighed, undefined, required);
  const scores = weighed.map(({ score }) => shortened(score));
  const measured = scores.filter((score) => score.status === "MEASURED");
  const hasSay = ({ metric }: Score, at: number) =>
    required.includes(metric) || weighed[at]?.authority !== "none";
  const deciding = scores.filter(hasSay);
  const missing =
    deciding.find(
      (score) =>
        score.status !== "MEASURED" &&
        (score.code !== "NOT_APPLICABLE" || required.includes(score.metric)),
    ) ?? (measured.length === 0 ? scores[0] : undefined);
  const telling =
    missing ?? deciding.find((score) => measured.some((m) => m === score && m.pass === false));
  const reason = telling ? [telling.metric, telling.reason].filter(Boolean).join(": ") : "";
  const notes = uncheckedNotes(weighed, required);
  return { traceId, scores, verdict, notes, covered: !missing, reason: shortenMiddle(reason, 500) };
}
