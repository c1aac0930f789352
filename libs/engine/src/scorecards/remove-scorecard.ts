import { hasEnded, InvalidState } from "@scorecast/core";
import {
  countGates,
  deleteScorecardRows,
  findScorecard,
  lockScorecard,
  pageScorecards,
  type ScorecardKey,
  type ScorecardRow,
  saveInheritedSteps,
  unsettledRetries,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import type { Engine } from "../engine.ts";
import { announceChange } from "./change-run.ts";
import { baselineNamed } from "./gate.ts";
import { keptSteps } from "./kept-steps.ts";
import { requireScorecard } from "./queries.ts";

const pageTrials = 200;

const isBaselineOfItsName = async (engine: Engine, { workspaceId, name, id }: ScorecardRow) =>
  (await baselineNamed(engine, workspaceId, name))?.id === id;

/** Null unless gates compare with this scorecard, which was read for the actor. */
export async function deleteWarning(engine: Engine, scorecard: ScorecardRow) {
  const { byName, pinned } = await countGates(engine.db, scorecard);
  if (byName > 0 && (await isBaselineOfItsName(engine, scorecard)))
    return `This is the baseline "${scorecard.name}". Without it, gates compare with an older scorecard of that name, or with none, and may let a regression pass.`;
  return pinned > 0
    ? "This is the baseline of a gate that names its id, or that is still running. Without it, that gate has nothing to compare with."
    : null;
}

export async function deleteScorecard(
  engine: Engine,
  actor: Actor,
  id: string,
): Promise<{ id: string }> {
  requireRole(actor, "member");
  const scorecard = await requireScorecard(engine, actor, id);
  // A repeated command would otherwise go on to delete the next newest.
  const filter = { name: scorecard.name };
  if (
    id === filter.name &&
    (await pageScorecards(engine.db, actor.workspaceId, filter, { limit: 2 }))[1]
  )
    throw new InvalidState(
      `Several scorecards are named "${id}". Give the id of the one to delete.`,
    );
  if (!hasEnded(scorecard)) throw new InvalidState("The scorecard has not ended. Cancel it first.");
  await removeScorecard(engine, actor, scorecard);
  return { id: scorecard.id };
}

/** Deletes it, after giving its retries the scores that they have yet to take over. */
export async function removeScorecard(
  engine: Engine,
  actor: Actor,
  key: ScorecardKey,
): Promise<void> {
  const scorecard = await findScorecard(engine.db, key.workspaceId, key.id);
  if (!scorecard) return;
  const { name, createdAt } = scorecard;
  // The next gate that asks for this name says what became of it.
  const details = (await isBaselineOfItsName(engine, scorecard))
    ? { baselineOf: name, createdAt }
    : {};
  await engine.db.transaction(async (tx) => {
    await lockScorecard(tx, key);
    if (!(await findScorecard(tx, key.workspaceId, key.id))) return;
    await audit(tx, actor, "scorecard.deleted", scorecard, details);
    for (const retry of await unsettledRetries(tx, key)) {
      for (let from = 0; from < retry.total; from += pageTrials) {
        const ordinals = Array.from({ length: pageTrials }, (_, place) => from + place);
        await saveInheritedSteps(tx, retry, await keptSteps(tx, retry, ordinals));
      }
    }
    await deleteScorecardRows(tx, key);
    await announceChange(tx, key);
  });
}
