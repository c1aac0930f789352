import { randomUUID } from "node:crypto";
import { modelPrice } from "@scorecast/adapters";
import {
  emptyTally,
  InvalidSpec,
  limits,
  newWork,
  type Pin,
  type PinnedScorer,
  type Plan,
  pinnedVersions,
  type RunSpec,
  withMembers,
} from "@scorecast/core";
import {
  defaultGraders,
  insertScorecard,
  listWorkers,
  type RunInputs,
  type ScorecardOrigin,
  type ScorecardRow,
  saveBaseline,
} from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import { machineOf, type RunPlan, RunTools } from "../steps/run-tools.ts";
import { changeRun, waitingReason } from "./change-run.ts";
import { pinEarlyStop, stopRuleOf } from "./early-stop.ts";
import { pinGate } from "./gate.ts";
import { pinAgainst } from "./pin-against.ts";
import { type Grading, pinGrading } from "./pin-grading.ts";
import { type Pinner, runtimeNotFound } from "./pinner.ts";
import { requireScorecard } from "./queries.ts";
import { noUsage } from "./usage.ts";
import { warnOfGaps } from "./warn-of-gaps.ts";

/** What is to be scored, and where its outputs come from. */
export interface Subject
  extends RunInputs,
    Pick<Plan, "dataset" | "harness" | "localHarness" | "user" | "trials" | "producedOn"> {
  origin: ScorecardOrigin;
  cases: number;
  parent?: ScorecardRow | undefined;
  /** For a retry, the grading to keep. */
  earlier?: Grading | undefined;
}

export type Settings = Omit<
  RunSpec,
  | "dataset"
  | "harness"
  | "harnessDraft"
  | "user"
  | "model"
  | "outputs"
  | "outputsUpload"
  | "limit"
  | "trials"
>;

const defaultConcurrency = 4;

/** The one way to a new scorecard, for a run, a re-score and a retry. Call it in a transaction. */
export async function createScorecard(
  pinner: Pinner,
  actor: Actor,
  subject: Subject,
  settings: Settings,
): Promise<ScorecardRow> {
  const { engine } = pinner;
  const { db, config } = engine;
  const { against, againstUploadId } = await pinAgainst(pinner, actor, subject, settings.against);
  const plan = { ...(await pinPlan(pinner, subject, settings)), against };
  const comparing = plan.metrics.find(({ pairwise }) => pairwise);
  if (comparing && !against) {
    pinner.warnings.add(
      `${comparing.metric} will be skipped on every case (NO_OUTPUT). It compares two outputs, so set the run's "against" to a scorecard or a file.`,
    );
  }
  if (settings.against && !comparing)
    pinner.warnings.add('"against" has no effect, as the run has no pairwise judge.');
  if (settings.budgetUsd !== undefined) await requirePrices(plan, subject.origin);
  const { gate, saved } = await pinGate(pinner, settings);

  const key = { workspaceId: actor.workspaceId, id: randomUUID() };
  const total = subject.cases * subject.trials;
  const open = settings.open ?? false;
  Object.assign(plan, pinEarlyStop(pinner, settings, { plan, gate, total }));
  const rule = stopRuleOf({ plan, gate, total });
  const sequence = rule?.start();
  await insertScorecard(db, {
    ...key,
    name: settings.name ?? subject.parent?.name ?? subject.dataset.name,
    plan,
    versionIds: versionIdsOf(plan),
    casesUploadId: subject.casesUploadId,
    outputsUploadId: subject.outputsUploadId,
    againstUploadId,
    parentId: subject.parent?.id ?? null,
    origin: subject.origin,
    open,
    metadata: settings.metadata ?? subject.parent?.metadata ?? {},
    warnings: [...pinner.warnings],
    budgetUsd: settings.budgetUsd ?? null,
    gate,
    idempotencyKey: settings.idempotencyKey ?? null,
    soleWorkerId: config.soleWorkerId ?? null,
    total,
    work: {
      ...newWork(open ? [] : [{ from: 0, to: total }]),
      until: sequence && rule?.until(sequence),
    },
    tally: { ...emptyTally(), sequence },
    usage: noUsage(),
    createdBy: actor.name,
  });
  if (saved) await saveBaseline(db, key, saved);

  const workers = await listWorkers(db);
  await changeRun(engine, key, (run) => {
    run.statusReason = waitingReason(run, workers);
  });
  const scorecard = await requireScorecard(engine, actor, key.id);
  await audit(db, actor, "scorecard.started", scorecard, {
    parent: subject.parent?.id,
    baseline: gate?.baseline ?? undefined,
    missingBaseline: gate?.baseline ? undefined : settings.gate?.baseline,
  });
  return scorecard;
}

async function pinPlan(pinner: Pinner, subject: Subject, settings: Settings): Promise<Plan> {
  const { engine } = pinner;
  const { dataset, harness, trials, producedOn, earlier } = subject;
  const dir = engine.config.mode === "personal" ? settings.dir : undefined;
  const gradersOfFirst = async (cases: number) =>
    settings.graders ? [] : defaultGraders(engine.db, subject, cases);
  const { scorers, ...grading } = await pinGrading(pinner, {
    ...settings,
    dir,
    producedOn,
    defaults: await gradersOfFirst(subject.cases),
    allDefaults: () => gradersOfFirst(limits.datasetCases),
    earlier,
  });

  const runtime = settings.runtime ?? "default";
  const known = await pinner.knowsRuntime(runtime);
  const plan: Plan = {
    ...grading,
    dataset,
    harness,
    localHarness: subject.localHarness,
    user: subject.user,
    trials,
    producedOn,
    dir,
    concurrency: settings.concurrency ?? defaultConcurrency,
    cache: settings.cache ?? true,
    keepReasoning: settings.keepReasoning,
    reuseOutputs: settings.reuseOutputs && harness?.content.kind === "model",
    // With no worker to run it, the default runtime hands out the skips.
    runtime: known ? runtime : "default",
    unavailable: known ? undefined : runtimeNotFound(runtime),
  };
  if (settings.reuseOutputs && !plan.reuseOutputs)
    pinner.warnings.add('"reuseOutputs" has no effect, as the run has no model harness.');
  if (plan.unavailable)
    pinner.warnings.add(`Every case will be skipped. ${plan.unavailable.reason}`);
  await warnOfSkips(pinner, plan, scorers);
  await warnOfGaps(
    pinner,
    { ...plan, harness: harness ?? plan.localHarness },
    scorers,
    subject,
    settings,
  );
  return plan;
}

/** A scorer that cannot run does not stop the submit, but the user hears of it at once. */
export async function warnOfSkips(
  pinner: Pinner,
  plan: RunPlan,
  scorers: PinnedScorer[],
): Promise<void> {
  const { engine, workspaceId } = pinner;
  const tools = new RunTools(engine, workspaceId, plan, {
    machine: machineOf(engine),
    signal: AbortSignal.abort(),
  });
  for (const scorer of scorers) {
    // What a scorer with a runtime of its own needs is on its worker, not here.
    const { unavailable } = scorer.runtime === null ? await tools.prepare(scorer) : scorer;
    if (unavailable)
      pinner.warnings.add(
        `${scorer.metric} will be skipped on every case (${unavailable.code}). ${unavailable.reason}`,
      );
  }
}

export async function requirePrices(
  plan: Pick<Plan, "steps" | "casePins" | "harness" | "user">,
  origin: ScorecardOrigin,
): Promise<void> {
  const scorers = plan.steps.flatMap(withMembers).filter(({ unavailable }) => !unavailable);
  const pins: Pin[] = [plan.casePins ?? {}, ...scorers.map(({ pins }) => pins)].flatMap(
    Object.values,
  );
  if (plan.harness && origin !== "RESCORE") pins.push({ ...plan.harness, kind: "harness" });
  if (plan.user && origin !== "RESCORE") pins.push(plan.user.player);
  const called = pins.map((pin) =>
    pin.kind === "harness"
      ? pin.content.kind === "model" && pin.model
      : pin.kind === "model" && pin,
  );
  for (const model of called) {
    if (model && !(await modelPrice(model.content))) {
      throw InvalidSpec.at(
        "budgetUsd",
        `A budget cannot be kept, as the price of the model "${model.name}" is unknown. Give the Model a "price", or drop the budget.`,
      );
    }
  }
}

function versionIdsOf(plan: Plan): string[] {
  return [...new Set(pinnedVersions(plan).flatMap(([, { versionId }]) => versionId ?? []))];
}
