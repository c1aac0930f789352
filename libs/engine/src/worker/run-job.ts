import { type JobEnd, jobSliceMs, type Range } from "@scorecast/core";
import { type Job, retryWhileTransient, type Trial } from "@scorecast/store";
import { keptSteps } from "./kept-steps.ts";
import type { LiveRun } from "./live-run.ts";
import { type KeptSteps, runTrial } from "./run-trial.ts";

/** Runs a range of cases one after another, and ends inside the commit that stores the last of them. */
export async function runJob(run: LiveRun, job: Job, redelivered: boolean): Promise<void> {
  const { ticket, range } = job;
  if (!(await run.holds(ticket))) return;

  let end: JobEnd;
  if (redelivered) {
    // Its earlier worker may only be frozen. A new ticket shuts that one out.
    const struck = { ...range, strikes: (range.strikes ?? 0) + 1 };
    end = { ticket, rest: [struck], cases: 0, durationMs: 0 };
  } else {
    try {
      end = await runRange(run, job);
    } catch (error) {
      await run.fail(error);
      throw error;
    }
  }
  run.batch.of(ticket).end = end;
  await run.flush();
}

async function runRange(run: LiveRun, job: Job): Promise<JobEnd> {
  const { engine, stopping } = run.worker;
  const { ticket, range } = job;
  if (!run.mayContinue(ticket)) return { ticket, rest: [range], cases: 0, durationMs: 0 };

  const trials = await run.readRange(range);
  if (trials[0]?.ordinal !== range.from)
    throw new Error(`The case of result ${range.from} is missing.`);
  const ordinals = trials.map(({ ordinal }) => ordinal);
  const kept = await retryWhileTransient(stopping, () =>
    keptSteps(engine.db, run.scorecard, ordinals),
  );

  await run.tools.anticipate(trials.filter(({ ordinal }) => !kept.has(ordinal)));
  return run.inTurn(range, () => runTrials(run, job, trials, kept));
}

async function runTrials(
  run: LiveRun,
  job: Job,
  trials: readonly Trial[],
  kept: ReadonlyMap<number, KeptSteps>,
): Promise<JobEnd> {
  const { ticket, range } = job;
  const started = performance.now();
  const rest: Range[] = [];
  let next = range.from;
  let cases = 0;
  for (const trial of trials) {
    if (performance.now() - started > jobSliceMs || !run.mayContinue(ticket)) break;
    if (trial.verdict === null) {
      const outcome = await runTrial(run, job, trial, kept.get(trial.ordinal));
      if (outcome === "interrupted") break;
      if (outcome !== "settled")
        rest.push({ from: next, to: next + 1, runtime: outcome.continueOn });
      cases += 1;
    }
    next += 1;
    if (run.worker.committer.full || run.sharesBudget) await run.flush();
  }
  rest.push({ ...range, from: next });
  return { ticket, rest, cases, durationMs: performance.now() - started };
}
