import { endJob, noteCommit, ordinalsOf, type SettledTrial, tallyCase } from "@scorecast/core";
import {
  type Db,
  deleteUnfinished,
  insertDetails,
  insertObservations,
  insertReplies,
  lockRun,
  type ResultRow,
  type RunState,
  type ScorecardRow,
  saveLateUsage,
  settledTrials,
  upsertResults,
} from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { changeRun } from "../scorecards/change-run.ts";
import { addUsage } from "../scorecards/usage.ts";
import type { Batch } from "./batch.ts";
import { orderedCounter } from "./ordered-counter.ts";

/** Stores results, ends jobs and adds to the summaries, in one transaction. */
export async function commitBatch(
  engine: Engine,
  scorecard: ScorecardRow,
  batch: Batch,
): Promise<RunState | undefined> {
  const countInOrder = await orderedCounter(engine, scorecard);
  const { run, applied } = await changeRun(engine, scorecard, async (run, tx) => {
    if (!noteCommit(run.work, batch.id)) return;
    const jobs = [...batch.jobs].flatMap(([ticket, job]) => {
      const range = run.work.tickets[ticket];
      if (range && job.started) range.started = true;
      return range ? job : [];
    });
    const observations = jobs.flatMap((job) => job.observations);
    const results = jobs.flatMap((job) => [...job.results.values()]);

    if (observations.length > 0) {
      const conversations = observations.filter(
        ({ observation }) => observation.turns || observation.failure,
      );
      await deleteUnfinished(tx, scorecard.outputsUploadId, conversations);
      await insertObservations(tx, run.workspaceId, scorecard.outputsUploadId, observations);
    }
    const earlier = await earlierTrials(tx, scorecard, results);
    const changed = await upsertResults(tx, run, run.seq, results);
    await insertDetails(
      tx,
      run,
      jobs.flatMap((job) => job.details),
    );
    await insertReplies(tx, run.workspaceId, batch.replies);
    run.seq += results.length;

    for (const { ordinal, caseOrdinal, verdict, scores, notes } of results) {
      if (verdict === null || !changed.has(ordinal)) continue;
      const siblings = earlier.get(caseOrdinal) ?? [];
      tallyCase(run.tally, siblings, [{ verdict, scores, notes }]);
      earlier.set(caseOrdinal, [...siblings, { verdict, scores }]);
      run.settled += 1;
    }
    await countInOrder?.(tx, run);
    // Money is spent whether or not the job still had its ticket.
    addUsage(run.usage, batch.usage);
    for (const { end } of jobs) if (end) endJob(run.work, end);

    if (run.status === "QUEUED") run.status = "RUNNING";
    if (run.status === "RUNNING" && batch.pause) run.work.pausing ??= batch.pause;
    if (run.status === "RUNNING" && run.work.waiting !== batch.waiting) {
      run.work.waiting = batch.waiting;
      run.work.inOutage = batch.inOutage || undefined;
      run.statusReason = batch.waiting ?? null;
    }
  });
  if (!applied) await commitSpend(engine, scorecard, batch);
  return run;
}

const cutOffWarning =
  "Calls were cut off before they were answered. They may be charged for, and the cost here leaves them out.";

/** A run that was cut short takes no more results, but what it paid for is counted and cached. */
export function commitSpend(engine: Engine, scorecard: ScorecardRow, batch: Batch): Promise<void> {
  return engine.db.transaction(async (tx) => {
    const run = await lockRun(tx, scorecard);
    await insertReplies(tx, scorecard.workspaceId, batch.replies);
    if (!run || run.status === "COMPLETED" || !noteCommit(run.work, batch.id)) return;
    addUsage(run.usage, batch.usage);
    await saveLateUsage(tx, run, batch.cutOff ? cutOffWarning : null);
  });
}

/** The trials already settled of the cases in `results`: a case is summarised as one unit. */
async function earlierTrials(
  tx: Db,
  scorecard: ScorecardRow,
  results: readonly ResultRow[],
): Promise<Map<number, SettledTrial[]>> {
  const { trials } = scorecard.plan;
  const byCase = new Map<number, SettledTrial[]>();
  if (trials === 1) return byCase;

  const cases = new Set(results.filter(({ verdict }) => verdict).map((row) => row.caseOrdinal));
  const ordinals = ordinalsOf(cases, trials);
  for (const { caseOrdinal, ...trial } of await settledTrials(tx, scorecard, ordinals)) {
    byCase.set(caseOrdinal, [...(byCase.get(caseOrdinal) ?? []), trial]);
  }
  return byCase;
}
