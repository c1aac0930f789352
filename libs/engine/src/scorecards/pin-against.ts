import {
  EntryNotFound,
  hasEnded,
  InvalidSpec,
  type PinnedAgainst,
  type RunSpec,
} from "@scorecast/core";
import {
  copyAgainst,
  createUpload,
  type OutputsOf,
  type ScorecardRow,
  surveyOutputs,
} from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import { eachScorecard } from "./each-scorecard.ts";
import { hasStoppedEarly } from "./early-stop.ts";
import type { Pinner } from "./pinner.ts";
import { getScorecard } from "./queries.ts";
import { storeOutputs, unknownCases } from "./recorded-outputs.ts";
import { within } from "./submit.ts";

interface Run extends OutputsOf {
  cases: number;
  dataset: { name: string };
  parent?: ScorecardRow | undefined;
}

/**
 * Copies the outputs that pairwise judges compare with, so that the run stands without their source.
 * A re-score or a retry that names none keeps its parent's.
 */
export async function pinAgainst(
  pinner: Pinner,
  actor: Actor,
  run: Run,
  wanted: RunSpec["against"],
): Promise<{ against: PinnedAgainst | undefined; againstUploadId: string | null }> {
  if (!wanted)
    return {
      against: run.parent?.plan.against,
      againstUploadId: run.parent?.againstUploadId ?? null,
    };

  const { db } = pinner.engine;
  const other =
    wanted.scorecard === undefined ? null : await findOther(pinner, actor, wanted.scorecard);
  const from = other
    ? { ...other, trials: other.plan.trials }
    : await within("against", async () => {
        const inputs = { ...run, outputsUploadId: (await storeOutputs(pinner, wanted)).id };
        const { unknown, lastTrial } = await surveyOutputs(db, inputs);
        if (unknown.length > 0) throw unknownCases(run.dataset.name, unknown);
        return { ...inputs, trials: lastTrial + 1 };
      });

  const againstUploadId = await createUpload(db, run.workspaceId);
  const { cases, hash } = await copyAgainst(db, from, { ...run, outputsUploadId: againstUploadId });
  const source = other ? `The scorecard "${other.name}" has` : 'The outputs in "against" have';
  if (cases === 0) {
    throw InvalidSpec.at(
      "against",
      `${source} no output for any of these cases. Cases are paired by their input, so name outputs for the same dataset.`,
    );
  }
  if (cases < run.cases) {
    pinner.warnings.add(
      `${source} an output for only ${cases} of the ${run.cases} cases. Pairwise judges skip the others.`,
    );
  }
  return {
    against: { scorecard: other && { id: other.id, name: other.name }, hash },
    againstUploadId,
  };
}

/** A name means its latest whole run: the newest may have only begun, or have stopped early. */
async function findOther({ engine, workspaceId }: Pinner, actor: Actor, given: string) {
  const filter = { name: given, status: ["COMPLETED"] } as const;
  for await (const named of eachScorecard(engine, workspaceId, filter))
    if (!hasStoppedEarly(named)) return named;
  const other = await getScorecard(engine, actor, given);
  const path = "against.scorecard";
  if (!other)
    throw new EntryNotFound(`There is no scorecard "${given}". "scorecast list" shows them.`, path);
  if (hasEnded(other)) return other;
  throw InvalidSpec.at(
    path,
    `The scorecard "${given}" is still ${other.status.toLowerCase()}. Let it finish, or cancel it, first.`,
  );
}
