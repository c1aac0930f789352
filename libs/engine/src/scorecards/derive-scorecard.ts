import {
  casesIn,
  checkDefinitionSize,
  choicesOf,
  EntryNotFound,
  hasEnded,
  InvalidSpec,
  parseSpec,
  rescoreSchema,
} from "@scorecast/core";
import {
  copyBaselineCases,
  copyObservations,
  createUpload,
  lockScorecard,
  readBaseline,
  type ScorecardRow,
} from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { createScorecard, type Settings, type Subject } from "./create-scorecard.ts";
import { hasStoppedEarly } from "./early-stop.ts";
import { requireScorecard } from "./queries.ts";
import { startedBefore } from "./start-scorecard.ts";
import { type Started, submit } from "./submit.ts";

/**
 * Another plan over the stored outputs. The run's graders hold unless others are given. With no
 * graders and no judges, so do its judges, at their present versions.
 */
export function rescoreScorecard(
  outer: Engine,
  actor: Actor,
  id: string,
  request: { bundle?: unknown; settings: unknown },
): Promise<Started> {
  return submit(outer, actor, request.bundle, async ({ engine, pinner, bundleWarnings }) => {
    checkDefinitionSize(request.settings);
    const given = parseSpec(rescoreSchema, request.settings);
    const first = await startedBefore(engine.db, actor.workspaceId, given.idempotencyKey);
    if (first) return { scorecard: first, warnings: first.warnings };
    const parent = await finishedScorecard(engine, actor, id);
    if (hasStoppedEarly(parent) && parent.origin === "RUN" && parent.plan.harness)
      throw InvalidSpec.at(
        "id",
        "The run stopped early, so some cases have no output to score. Retry carries it on to the end: re-score that scorecard.",
      );
    const { judges, addGraders, ...inherited } = settingsOf(parent);
    const selection = given.graders ? {} : { judges, addGraders };
    const subject: Subject = { ...subjectOf(parent), origin: "RESCORE" };
    const earlier = parent.plan.judgeModel;
    const judgeModel =
      earlier && (earlier.versionId ? earlier.name : `${earlier.content.provider}:${earlier.name}`);
    const settings = { ...inherited, judgeModel, ...selection, ...given };

    const pins = await pinner(given.pins);
    const scorecard = await createScorecard(pins, actor, subject, settings).catch((error) => {
      throw given.required ? error : explainInherited(error);
    });
    return { scorecard, warnings: [...bundleWarnings, ...scorecard.warnings] };
  });
}

/** To drop a requirement in silence would raise the pass rate, so the user must say what holds. */
function explainInherited(error: unknown): unknown {
  if (!(error instanceof InvalidSpec)) return error;
  const remedy = `The scorecard required it. Give the re-score its own "required", or [] for none.`;
  return new InvalidSpec(
    error.issues.map(({ path, message }) =>
      path.startsWith("required[")
        ? { path: "required", message: `${message} ${remedy}` }
        : { path, message },
    ),
  );
}

/** Keeps every measured score, and tries the rest again. A harness that crashed has still failed. */
export function retryScorecard(
  outer: Engine,
  actor: Actor,
  id: string,
  /** The parent's budget holds unless one is given, or null for none. */
  { budgetUsd, idempotencyKey }: { budgetUsd?: number | null; idempotencyKey?: string } = {},
): Promise<Started> {
  return submit(outer, actor, null, async ({ engine, pinner }) => {
    parseSpec(rescoreSchema, { budgetUsd: budgetUsd ?? undefined, idempotencyKey });
    const first = await startedBefore(engine.db, actor.workspaceId, idempotencyKey);
    if (first) return { scorecard: first, warnings: first.warnings };
    const parent = await finishedScorecard(engine, actor, id);
    if (!(await lockScorecard(engine.db, parent)))
      throw new EntryNotFound(`The scorecard "${id}" was deleted.`);
    const subject: Subject = { ...subjectOf(parent), origin: "RETRY", earlier: parent.plan };
    if (parent.plan.harness) {
      subject.outputsUploadId = await createUpload(engine.db, actor.workspaceId);
      await copyObservations(engine.db, parent, subject.outputsUploadId);
    }

    const { gate } = parent;
    const baseline = gate?.baseline === "saved" ? undefined : (gate?.baseline ?? undefined);
    const scorecard = await createScorecard(await pinner(), actor, subject, {
      ...settingsOf(parent),
      budgetUsd: (budgetUsd === undefined ? parent.budgetUsd : budgetUsd) ?? undefined,
      idempotencyKey,
      gate: gate ? { ...gate.spec, baseline } : undefined,
      savedBaseline: await readBaseline(engine.db, parent),
    });
    await copyBaselineCases(engine.db, parent, scorecard.id);
    return { scorecard, warnings: scorecard.warnings };
  });
}

async function finishedScorecard(engine: Engine, actor: Actor, id: string): Promise<ScorecardRow> {
  const scorecard = await requireScorecard(engine, actor, id);
  if (hasEnded(scorecard)) return scorecard;
  throw InvalidSpec.at(
    "id",
    `The scorecard is still ${scorecard.status.toLowerCase()}. Let it finish, or cancel it, first.`,
  );
}

export function subjectOf(parent: ScorecardRow): Omit<Subject, "origin"> {
  const { workspaceId, casesUploadId, outputsUploadId, total } = parent;
  const { dataset, harness, localHarness, user, trials, producedOn } = parent.plan;
  return {
    workspaceId,
    casesUploadId,
    outputsUploadId,
    dataset,
    harness,
    localHarness,
    user,
    trials,
    producedOn,
    parent,
    cases: casesIn(total, trials),
  };
}

export function settingsOf({ plan }: ScorecardRow): Settings {
  return {
    ...choicesOf(plan),
    required: plan.required,
    concurrency: plan.concurrency,
    cache: plan.cache,
    keepReasoning: plan.keepReasoning,
    reuseOutputs: plan.reuseOutputs,
    runtime: plan.producedOn ?? plan.runtime,
    dir: plan.dir,
  };
}
