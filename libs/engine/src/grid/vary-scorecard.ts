import {
  checkDefinitionSize,
  type JsonObject,
  type Pinned,
  parseSpec,
  runSchema,
} from "@scorecast/core";
import { createUpload, type ScorecardRow } from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { createScorecard, type Subject } from "../scorecards/create-scorecard.ts";
import { settingsOf, subjectOf } from "../scorecards/derive-scorecard.ts";
import { pinDraft } from "../scorecards/pin-draft.ts";
import { requireScorecard } from "../scorecards/queries.ts";
import { pinHarness, startedBefore } from "../scorecards/start-scorecard.ts";
import { type Started, submit } from "../scorecards/submit.ts";

const variationSchema = runSchema
  .pick({ name: true, harnessDraft: true, model: true, limit: true, idempotencyKey: true })
  .required({ harnessDraft: true });

/**
 * Runs another prompt or model on a scorecard's dataset, graded by the same versions and within the
 * same budget. It reuses outputs, has no gate, and by its name is no baseline of other runs.
 */
export function varyScorecard(
  outer: Engine,
  actor: Actor,
  id: string,
  request: unknown,
): Promise<Started> {
  return submit(outer, actor, null, async (submission) => {
    const { engine } = submission;
    const { workspaceId } = actor;
    const source = await requireScorecard(engine, actor, id);
    checkDefinitionSize(request);
    const variation = parseSpec(variationSchema, request);
    const { limit = Number.POSITIVE_INFINITY, idempotencyKey } = variation;
    const first = await startedBefore(engine.db, workspaceId, idempotencyKey);
    if (first) return { scorecard: first, warnings: first.warnings };

    const pinner = await submission.pinner();
    const harness = await pinHarness(pinner, variation);
    const { plan } = source;
    const subject: Subject = {
      ...subjectOf(source),
      origin: "RUN",
      parent: undefined,
      earlier: plan,
      harness,
      localHarness: undefined,
      producedOn: plan.producedOn ?? plan.runtime,
      outputsUploadId: await createUpload(engine.db, workspaceId),
      cases: Math.min(limit, plan.dataset.content.caseCount),
    };
    const scorecard = await createScorecard(pinner, actor, subject, {
      ...settingsOf(source),
      name: variation.name ?? `playground/${harness?.name}+${harness?.model?.name}`.slice(0, 200),
      against: againstOf(source),
      budgetUsd: source.budgetUsd ?? undefined,
      reuseOutputs: true,
      idempotencyKey,
    });
    return { scorecard, warnings: scorecard.warnings };
  });
}

/** The scorecard that it named may have outputs for more cases than the run's own copy. */
function againstOf({ plan, againstUploadId }: ScorecardRow) {
  const named = plan.against?.scorecard;
  return named
    ? { scorecard: named.id }
    : againstUploadId
      ? { outputsUpload: againstUploadId }
      : undefined;
}

/** What `varyScorecard` takes to run the same again. */
export interface Variant {
  harness: JsonObject;
  /** Null when the harness names its own. */
  model: string | null;
  /** The version that has this content, also if it was registered after the run. */
  version: string | null;
}

/** Null unless a model harness made the outputs. */
export async function variantOf(
  { db }: Engine,
  { plan, workspaceId }: ScorecardRow,
): Promise<Variant | null> {
  if (plan.harness?.content.kind !== "model") return null;
  const { name, content, model } = plan.harness;
  const harness = { id: name, ...content } as JsonObject;
  const version = plan.harness.version ?? (await pinDraft(db, workspaceId, harness)).version;
  return { harness, model: content.model || !model ? null : refOf(model), version };
}

const refOf = ({ name, version, content }: Pinned<"model">) =>
  version ? `${name}@${version}` : `${content.provider}:${name}`;
