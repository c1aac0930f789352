import { type Evaluation, type ScorecardSummary, unwrap } from "@scorecast/client";
import { Pause, Resume } from "@scorecast/client/operations/scorecards";
import { exitCodeOf, exitCodes } from "../exit-codes.ts";
import { defaultSlots } from "../flag-values.ts";
import { waitFor } from "../run/follow.ts";
import { reportOf } from "../run/present.ts";
import { signInLink } from "../session.ts";
import { whileInterruptible } from "../terminal/interruption.ts";
import { note, print } from "../terminal/output.ts";
import { renderText } from "../terminal/render-text.ts";
import { type Reached, reachServer } from "./child-session.ts";
import { howToResume, runTrials } from "./run-trials.ts";
import { checkEvaluation, startEvaluation } from "./start-evaluation.ts";

/** What `evaluate` throws for a run that started, and did not pass or did not finish. */
export class EvaluationFailed extends Error {
  override readonly name = "EvaluationFailed";
  declare readonly scorecard: ScorecardSummary;

  constructor(message: string, scorecard: ScorecardSummary) {
    super(message);
    // Not enumerable, or test runners would print all of it below the message.
    Object.defineProperty(this, "scorecard", { value: scorecard });
  }
}

/** Runs a task on each case in this process, scores its outputs, and answers with the scorecard. */
export async function evaluate(evaluation: Evaluation): Promise<ScorecardSummary> {
  checkEvaluation(evaluation);
  const server = await reachServer(Math.max(defaultSlots, Number(evaluation.concurrency) || 0));
  try {
    const { client } = server;
    const { resume, quiet } = evaluation;
    const started = await client.scorecard(resume ?? (await startEvaluation(client, evaluation)));
    if (resume && started.status !== "COMPLETED") {
      const { budgetUsd } = evaluation;
      unwrap((await client.request(Resume, { id: started.id, budgetUsd })).result, "Scorecard");
    }
    if (!quiet) note(`Scorecard: ${await signInLink(server, `/scorecard?id=${started.id}`)}`);

    const interrupted = await whileInterruptible(async (ctrlC) => {
      const signal = AbortSignal.any([ctrlC, evaluation.signal ?? ctrlC]);
      await runToEnd(server, started, evaluation, signal);
      if (signal.aborted) await client.request(Pause, { id: started.id });
      return signal.aborted;
    });
    return await conclude(server, await client.scorecard(started.id), evaluation, interrupted);
  } finally {
    await server.close();
  }
}

async function runToEnd(
  { client }: Reached,
  scorecard: ScorecardSummary,
  evaluation: Evaluation,
  signal: AbortSignal,
): Promise<void> {
  const { id } = scorecard;
  const failed = new AbortController();
  const shown = AbortSignal.any([signal, failed.signal]);
  // Progress is only for show: the tasks go on if its connection is lost.
  const showing = evaluation.quiet || waitFor(client, [{ id, label: "" }], shown).catch(() => {});
  try {
    if (scorecard.open) await runTrials(client, scorecard, evaluation, signal);
    if (!signal.aborted) await client.wait(id, { signal, maxAttempts: 30 });
  } finally {
    failed.abort();
    await showing;
  }
}

/** It has no token, as it may end up in a public log. */
function lastingLink({ client, linkBase, local }: Reached, id: string): string {
  const path = `/scorecard?id=${id}`;
  if (!local || linkBase !== client.url) return linkBase + path;
  return `http://127.0.0.1:4800${path} (after: scorecast serve)`;
}

async function conclude(
  server: Reached,
  scorecard: ScorecardSummary,
  { quiet, check = "__vitest_worker__" in globalThis }: Evaluation,
  interrupted: boolean,
): Promise<ScorecardSummary> {
  const { id, status } = scorecard;
  const code = exitCodeOf([scorecard]);
  const throws = interrupted || (check && code !== exitCodes.ok);
  if (quiet && !throws) return scorecard;

  const report = await reportOf(server.client, scorecard);
  const steps = [
    ...(status === "PAUSED" ? [howToResume(id)] : []),
    `To see it again: ${lastingLink(server, id)}`,
  ].join("\n");
  if (!throws) {
    print({}, scorecard, report);
    note(`\n${steps}`);
    return scorecard;
  }
  const unsound = status === "COMPLETED" ? "A scorer measured nothing." : "The run did not finish.";
  const headline = code === exitCodes.gateFailed ? "The gate failed." : unsound;
  const text = renderText(report, { colour: false });
  throw new EvaluationFailed(
    `${interrupted ? "Interrupted." : headline}\n\n${text}\n${steps}`,
    scorecard,
  );
}
