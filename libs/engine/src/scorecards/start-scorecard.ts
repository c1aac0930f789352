import {
  checkDefinitionSize,
  InvalidSpec,
  lacksModel,
  type PinnedHarness,
  parseSpec,
  type RunSpec,
  runSchema,
  type SimulatedUser,
} from "@scorecast/core";
import {
  type Db,
  findScorecardByKey,
  lockIdempotencyKey,
  type ScorecardRow,
  surveyOutputs,
} from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { createScorecard } from "./create-scorecard.ts";
import { pinDraft } from "./pin-draft.ts";
import { type Pinner, pinned } from "./pinner.ts";
import { storeOutputs, trialPastTheLast, unknownCases } from "./recorded-outputs.ts";
import { withRecordedGraders } from "./recorded-scores.ts";
import { type Started, type Submission, submit, within } from "./submit.ts";

export async function startScorecard(engine: Engine, actor: Actor, run: unknown): Promise<Started> {
  const scorecard = await submit(engine, actor, null, (submission) =>
    startRun(submission, actor, run),
  );
  return { scorecard, warnings: scorecard.warnings };
}

export interface EvalRequest {
  bundle: unknown;
  runs: readonly unknown[];
}

export interface EvalStarted {
  scorecards: ScorecardRow[];
  warnings: string[];
}

/** Registers a bundle and starts runs on it. If anything is wrong, nothing is stored. */
export function startEval(
  engine: Engine,
  actor: Actor,
  { bundle, runs }: EvalRequest,
): Promise<EvalStarted> {
  return submit(engine, actor, bundle, (submission) => startRuns(submission, actor, runs));
}

export async function startRuns(
  submission: Submission,
  actor: Actor,
  runs: readonly unknown[],
): Promise<EvalStarted> {
  const scorecards: ScorecardRow[] = [];
  for (const [index, run] of runs.entries()) {
    scorecards.push(await within(`runs[${index}]`, () => startRun(submission, actor, run)));
  }
  const warnings = [
    ...submission.bundleWarnings,
    ...scorecards.flatMap((scorecard) => scorecard.warnings),
  ];
  return { scorecards, warnings: [...new Set(warnings)] };
}

export async function startRun(
  submission: Submission,
  actor: Actor,
  run: unknown,
): Promise<ScorecardRow> {
  const { db } = submission.engine;
  const { workspaceId } = actor;
  checkDefinitionSize(run);
  const spec = parseSpec(runSchema, run);
  const first = await startedBefore(db, workspaceId, spec.idempotencyKey);
  if (first) return first;

  const pinner = await submission.pinner(spec.pins);
  const dataset = await pinner.require("dataset", spec.dataset, "dataset");
  if (dataset.uploadId === null) throw new Error(`The dataset version ${dataset.id} has no cases.`);
  checkSource(spec);
  const harness = await pinHarness(pinner, spec);
  const outputs = await storeOutputs(pinner, spec);
  const inputs = {
    workspaceId,
    casesUploadId: dataset.uploadId,
    outputsUploadId: outputs.id,
  };

  const { unknown, lastTrial } = await surveyOutputs(db, inputs);
  const trials = spec.trials ?? lastTrial + 1;
  if (unknown.length > 0) throw unknownCases(dataset.name, unknown);
  if (lastTrial >= trials) throw trialPastTheLast(lastTrial, trials);

  const subject = {
    ...inputs,
    origin: harness ? ("RUN" as const) : ("INGEST" as const),
    dataset: pinned(dataset),
    harness,
    localHarness:
      spec.localHarness === undefined
        ? undefined
        : pinned(await pinner.require("harness", spec.localHarness, "localHarness")),
    user: await pinUser(pinner, spec),
    producedOn: harness && (spec.runtime ?? "default"),
    cases: Math.min(spec.limit ?? Number.POSITIVE_INFINITY, dataset.content.caseCount),
    trials,
  };
  return createScorecard(pinner, actor, subject, withRecordedGraders(spec, outputs.scoreMetrics));
}

/** The run that has this key. Until the transaction ends, nobody else starts one with it. */
export async function startedBefore(db: Db, workspaceId: string, key: string | undefined) {
  if (key === undefined) return null;
  await lockIdempotencyKey(db, workspaceId, key);
  return findScorecardByKey(db, workspaceId, key);
}

function checkSource({ harness: ref, harnessDraft, outputs, outputsUpload, open }: RunSpec): void {
  if (ref && harnessDraft)
    throw InvalidSpec.at("harnessDraft", 'It takes the place of "harness". Remove one of them.');
  const harness = ref ?? harnessDraft;
  const sources = [harness, outputs, outputsUpload].filter((source) => source !== undefined).length;
  if (sources > 1)
    throw InvalidSpec.at(
      "harness",
      "A run takes a harness or recorded outputs, not both. Remove one.",
    );
  if (sources === 0 && !open)
    throw InvalidSpec.at(
      "harness",
      "There are no outputs to score. Name a harness, or give recorded outputs.",
    );
  if (open && (harness || outputsUpload || outputs?.length)) {
    throw InvalidSpec.at(
      "open",
      "An open scorecard starts empty. Add its outputs with scorecardOutputsAdd.",
    );
  }
}

export async function pinHarness(
  pinner: Pinner,
  spec: Pick<RunSpec, "harness" | "harnessDraft" | "model">,
): Promise<PinnedHarness | undefined> {
  const version =
    spec.harness === undefined
      ? spec.harnessDraft &&
        (await pinDraft(pinner.engine.db, pinner.workspaceId, spec.harnessDraft))
      : pinned(await pinner.require("harness", spec.harness, "harness"));
  if (!version) return undefined;
  const runModel =
    spec.model === undefined ? undefined : await pinner.requireModel(spec.model, "model");
  const harness = await pinner.harness(version, runModel);
  if (lacksModel(harness)) {
    throw InvalidSpec.at(
      "harness",
      `The harness "${harness.name}" has no model. Set the run's "model", or correct the harness's own.`,
    );
  }
  if (runModel && harness.model !== runModel) {
    throw InvalidSpec.at(
      "model",
      `The harness "${harness.name}" names its own model, so the run's would have no effect. Remove one of them.`,
    );
  }
  return harness;
}

/** Unlike a judge that cannot run, a user that cannot is refused: no case would have an output. */
async function pinUser(pinner: Pinner, spec: RunSpec): Promise<SimulatedUser | undefined> {
  if (!spec.user) return undefined;
  if (spec.harness === undefined)
    throw InvalidSpec.at("user", "A simulated user needs a harness to talk to. Name one.");
  const { model = "", harness, ...part } = spec.user;
  if (harness !== undefined) {
    const version = pinned(await pinner.require("harness", harness, "user.harness"));
    const player = await pinner.harness(version, undefined);
    if (lacksModel(player))
      throw InvalidSpec.at("user.harness", 'This harness has no model. Give "model" in its place.');
    return { ...part, player: { ...player, kind: "harness" } };
  }
  const player = await pinner.requireModel(model, "user.model");
  return { ...part, player: { ...player, kind: "model" } };
}
