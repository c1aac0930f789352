import {
  afterCrash,
  isSuspect,
  type JobEnd,
  jobSliceMs,
  ordinalsIn,
  type Range,
} from "@scorecast/core";
import { type Job, readRange, retryWhileTransient, type Trial } from "@scorecast/store";
import { keptSteps } from "../scorecards/kept-steps.ts";
import type { LiveRun } from "./live-run.ts";
import { type KeptSteps, runTrial } from "./run-trial.ts";

/** Runs a range of cases one after another, and ends inside the commit that stores the last of them. */
export async function runJob(run: LiveRun, job: Job, redelivered: boolean): Promise<void> {
  const { ticket, range } = job;
  // Only the stored ticket knows whether a suspect had started.
  if (redelivered && isSuspect(range)) await run.refresh();
  const held = await run.rangeOf(ticket);
  if (!held) return;
  // Its earlier worker may only be frozen. A new ticket shuts that one out.
  if (redelivered) return finish(run, handBack(ticket, afterCrash(held)));
  if (!isSuspect(range)) return runRange(run, job);

  await run.worker.suspects(async () => {
    run.batch.of(ticket).started = true;
    await run.flush();
    await runRange(run, job);
  });
}

function handBack(ticket: number, range: Range): JobEnd {
  return { ticket, rest: [range], cases: 0, durationMs: 0 };
}

function finish(run: LiveRun, end: JobEnd): Promise<void> {
  run.batch.of(end.ticket).end = end;
  return run.flush();
}

async function runRange(run: LiveRun, job: Job): Promise<void> {
  const end = await withTrials(run, job, async (trials) => {
    const { engine, stopping } = run.worker;
    const [first] = ordinalsIn(run.scorecard, job.range);
    if (trials[0]?.ordinal !== first) throw new Error(`The case of result ${first} is missing.`);
    const own = trials.filter((trial) => belongsTo(job.range, trial));
    const ordinals = own.map(({ ordinal }) => ordinal);
    const kept = await retryWhileTransient(stopping, () =>
      keptSteps(engine.db, run.scorecard, ordinals),
    );
    await run.tools.anticipate(own.filter(({ ordinal }) => !kept.has(ordinal)));
    return run.inTurn(job.range, () => runTrials(run, job, trials, kept));
  }).catch(async (error: unknown) => {
    await run.fail(error);
    throw error;
  });
  await finish(run, end);
}

/** Small cases are read at once. Large ones wait until the worker has the memory for them. */
async function withTrials(
  run: LiveRun,
  { ticket, range }: Job,
  use: (trials: Trial[]) => Promise<JobEnd>,
): Promise<JobEnd> {
  if (!run.mayContinue(ticket)) return handBack(ticket, range);
  const { bytes, trials } = await run.readSmall(range);
  if (trials) return use(trials);

  const { engine, stopping, memory } = run.worker;
  const turn = await memory.take(run.scorecard.id, bytes, run.signal).catch(() => undefined);
  try {
    if (!turn || !run.mayContinue(ticket)) return handBack(ticket, range);
    return await use(
      await retryWhileTransient(stopping, () =>
        readRange(engine.db, run.scorecard, ordinalsIn(run.scorecard, range)),
      ),
    );
  } finally {
    turn?.end();
  }
}

function belongsTo(range: Range, trial: Trial): boolean {
  return !(range.withoutOutput && trial.observation);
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
    if (trial.verdict === null && belongsTo(range, trial)) {
      const outcome = await runTrial(run, job, trial, kept.get(trial.ordinal));
      if (outcome === "interrupted") break;
      if (outcome !== "settled")
        rest.push({ from: next, to: next + 1, runtime: outcome.continueOn });
      cases += 1;
    }
    next += 1;
    if (run.committer.full || run.sharesBudget) await run.flush();
  }
  rest.push({ ...range, from: next });
  return { ticket, rest, cases, durationMs: performance.now() - started };
}
