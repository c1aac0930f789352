import {
  type CallControl,
  type Case,
  harnessInput,
  InvalidSpec,
  joinSnapshots,
  NotMeasured,
  type Observation,
  type PinnedHarness,
  requireObservationFits,
} from "@scorecast/core";
import { backOff, longestWaitMs } from "../outbound/back-off.ts";
import { caps } from "../sandbox/caps.ts";
import type { CaseWorkbench } from "../sandbox/case-workbench.ts";
import {
  type Attempt,
  type HarnessDeps,
  HarnessFault,
  type HarnessOf,
  PassingFault,
} from "./attempt.ts";
import { runCommandHarness } from "./command-harness.ts";
import { hideSecrets } from "./hide-secrets.ts";
import { callHttpHarness } from "./http-harness.ts";
import { modelHarness } from "./model-harness.ts";
import { type Role, readDelivery } from "./read-delivery.ts";

/** A failure is an observation too. Throws only `RunMustPause`, and what `control` throws. */
export type HarnessRunner = (
  input: {
    case: Case;
    trial: number;
    workbench: CaseWorkbench;
    conversationId?: string;
    /** In a conversation, the turns before this one. */
    before?: Observation;
  },
  control: CallControl,
) => Promise<Observation>;

const maxAttempts = 5;
/** A command that has exited can push nothing more, but its push may be a moment in arriving. */
const pushGraceMs = 5000;
const keptOnFailure = 100_000;

export async function createHarness(
  { content: harness, model }: PinnedHarness,
  deps: HarnessDeps,
  role: Role = "case",
): Promise<HarnessRunner> {
  const observe =
    harness.kind === "model"
      ? modelHarness(harness, model, deps)
      : (attempt: Attempt) => withAttempts(harness, attempt, role);

  return async ({ case: given, trial, workbench, conversationId, before }, control) => {
    const limit = given.timeoutSec ?? harness.timeoutSec;
    const values = {
      input: harnessInput(given, trial),
      conversationId,
      turn: before?.turns && before.turns.length + 1,
      dir: workbench.dir,
      model: model?.content.model,
    };
    const timeoutSec = limit ?? caps.harnessSec;
    const earlier = before?.snapshot ?? {};
    const attempt: Attempt = { values, timeoutSec, earlier, workbench, deps, control, hidden: [] };
    const started = performance.now();
    let seen: Observation;
    try {
      seen = await observe(attempt, limit);
      requireObservationFits(seen);
    } catch (error) {
      control.signal.throwIfAborted();
      seen = failed(error, performance.now() - started);
    }
    const observation = hideSecrets(seen, attempt.hidden);
    // Graders must find what a re-score would: a folder that agrees with the stored snapshot.
    const inPlace = harness.kind === "command" && workbench.hasRepo && observation === seen;
    if (!inPlace) await workbench.reset(joinSnapshots(earlier, observation.snapshot));
    return observation;
  };
}

async function withAttempts(harness: HarnessOf<"command" | "http">, attempt: Attempt, role: Role) {
  const { control, workbench } = attempt;
  for (let made = 1; ; made++) {
    control.admit();
    try {
      const observation = await observeOnce(harness, attempt, role);
      control.spend(observation.costUsd ?? null);
      return observation;
    } catch (error) {
      if (error instanceof HarnessFault || error instanceof InvalidSpec) control.spend(null);
      if (!(error instanceof PassingFault)) throw error;
      if (made === maxAttempts || (error.waitMs ?? 0) > longestWaitMs) {
        const tries = made === 1 ? "" : `Gave up after ${made} attempts. `;
        throw new NotMeasured(error.code, tries + error.reason);
      }
      await workbench.reset(attempt.earlier);
      await backOff(made + 1, control.signal, { askedMs: error.waitMs });
    }
  }
}

async function observeOnce(harness: HarnessOf<"command" | "http">, given: Attempt, role: Role) {
  const slot = harness.delivery === "egress" ? await given.deps.egress.open() : undefined;
  try {
    const attempt = { ...given, values: { ...given.values, egressUrl: slot?.url } };
    const isCommand = harness.kind === "command";
    const response = await (isCommand
      ? runCommandHarness(harness, attempt)
      : callHttpHarness(harness, attempt));

    let pushed: unknown;
    const waitFrom = performance.now();
    if (slot) {
      const leftMs = Math.max(1, attempt.timeoutSec * 1000 - response.durationMs);
      const late = AbortSignal.timeout(Math.ceil(isCommand ? pushGraceMs : leftMs));
      pushed = await slot
        .take(AbortSignal.any([attempt.control.signal, late]))
        .catch((error: unknown) => {
          if (!late.aborted) throw error;
          const reason =
            "The harness pushed nothing to its egress URL in time. POST the observation there as JSON.";
          throw new HarnessFault(reason, response, isCommand ? "HARNESS_FAILED" : "TIMEOUT");
        });
    }
    const durationMs = Math.round(response.durationMs + (slot ? performance.now() - waitFrom : 0));
    const observation = readDelivery(harness, response, pushed, role);
    // What is in the folder counts, not what the harness says that it changed.
    const { files: _files, executable: _executable, ...page } = observation.snapshot;
    const snapshot = response.changes ? { ...page, ...response.changes } : observation.snapshot;
    // Stated either way, since a client may send this observation on as a recorded output.
    const noAnswer = response.changes ? undefined : observation.noAnswer;
    return { traceIsEmpty: false, ...observation, noAnswer, snapshot, durationMs };
  } finally {
    await slot?.close();
  }
}

function failed(error: unknown, elapsedMs: number): Observation {
  const cause =
    error instanceof InvalidSpec
      ? new HarnessFault(
          `The harness's observation cannot be used. ${error.message.slice(0, 2000)}`,
        )
      : error;
  if (!(cause instanceof NotMeasured)) throw cause;
  const own = cause instanceof HarnessFault;
  const text = (own && cause.response?.text) || "";
  // Cut at a line's end, so that the cut cannot fall inside a secret and leave its start unhidden.
  const end = text.length > keptOnFailure ? text.lastIndexOf("\n", keptOnFailure) + 1 : undefined;
  const code = cause.code === "SCRIPT_FAILED" ? "HARNESS_FAILED" : cause.code;
  return {
    output: text.slice(0, end),
    trace: [],
    snapshot: {},
    durationMs: Math.round(elapsedMs),
    failure: { code, reason: cause.reason, blame: own ? "harness" : "outside" },
  };
}
