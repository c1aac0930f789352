import {
  EntryNotFound,
  formatValue,
  InvalidSpec,
  InvalidState,
  parseSpec,
  reclaim,
  runSchema,
} from "@scorecast/core";
import { type Db, dropWaitingJobs, type RunState, type ScorecardRow } from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import type { Engine } from "../engine.ts";
import { changeRun } from "./change-run.ts";
import { requirePrices } from "./create-scorecard.ts";
import { requireScorecard } from "./queries.ts";
import { budgetSpent, spentUsd } from "./usage.ts";

/** A change that a person asks for. It is refused for a scorecard that has ended. */
export async function changeScorecard(
  engine: Engine,
  actor: Actor,
  id: string,
  change: (run: RunState, scorecard: ScorecardRow, tx: Db) => void | Promise<void>,
): Promise<ScorecardRow> {
  requireRole(actor, "member");
  const scorecard = await requireScorecard(engine, actor, id);
  const { run, applied } = await changeRun(engine, scorecard, (run, tx) =>
    change(run, scorecard, tx),
  );
  if (!run) throw new EntryNotFound(`The scorecard "${id}" was deleted.`);
  if (!applied) {
    throw new InvalidState(
      `The scorecard has ended (${run.status.toLowerCase()}) and never changes. Retry or re-score it to get a new one.`,
    );
  }
  return requireScorecard(engine, actor, scorecard.id);
}

/** No new call starts. Those in flight finish and are stored. */
export function pauseScorecard(engine: Engine, actor: Actor, id: string): Promise<ScorecardRow> {
  return changeScorecard(engine, actor, id, async (run, scorecard, tx) => {
    if (run.status === "PAUSED") return;
    run.status = "PAUSED";
    run.statusReason = run.work.pausing ?? `Paused by ${actor.name}.`;
    run.work.pausing = undefined;
    await audit(tx, actor, "scorecard.paused", scorecard);
  });
}

export function resumeScorecard(
  engine: Engine,
  actor: Actor,
  id: string,
  /** Null lifts the budget. */
  budgetUsd?: number | null,
): Promise<ScorecardRow> {
  return changeScorecard(engine, actor, id, async (run, scorecard, tx) => {
    if (budgetUsd === null) run.budgetUsd = null;
    else if (budgetUsd !== undefined) {
      parseSpec(runSchema.shape.budgetUsd, budgetUsd, ["budgetUsd"]);
      await requirePrices(scorecard.plan, scorecard.origin);
      run.budgetUsd = budgetUsd;
    }
    const spent = spentUsd(run.usage);
    if (budgetSpent(run.budgetUsd, spent)) {
      throw InvalidSpec.at(
        "budgetUsd",
        `${formatValue(spent, "USD")} is already spent, which leaves nothing of the budget. Resume with a higher one (--budget-usd).`,
      );
    }

    // In personal mode whoever resumes a run becomes its only worker.
    const soleWorkerId = engine.config.soleWorkerId ?? null;
    if (run.soleWorkerId !== soleWorkerId) {
      reclaim(run.work);
      await dropWaitingJobs(tx, run);
      run.soleWorkerId = soleWorkerId;
    }
    run.status = "RUNNING";
    run.statusReason = null;
    run.work.pausing = undefined;
    await audit(tx, actor, "scorecard.resumed", scorecard, { budgetUsd });
  });
}

/** Aborts calls and processes in flight. */
export function cancelScorecard(engine: Engine, actor: Actor, id: string): Promise<ScorecardRow> {
  return changeScorecard(engine, actor, id, async (run, scorecard, tx) => {
    run.status = "CANCELLED";
    run.statusReason = `Cancelled by ${actor.name}.`;
    run.open = false;
    await audit(tx, actor, "scorecard.cancelled", scorecard);
  });
}
