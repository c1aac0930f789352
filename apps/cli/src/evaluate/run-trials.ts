import { setImmediate } from "node:timers/promises";
import {
  type Client,
  type Evaluation,
  type EvaluationCase,
  found,
  graphql,
  type ScorecardSummary,
} from "@scorecast/client";
import type { Case } from "@scorecast/core";
import { openScorecard, retryWhileUnreachable } from "../run/open-scorecard.ts";
import { Outbox } from "./outbox.ts";
import { runTask } from "./run-task.ts";

const Received = graphql(`
  query Received($id: ID!, $caseIds: [String!]!) {
    scorecard(id: $id) { receivedOutputs(caseIds: $caseIds) { caseId trial } }
  }
`);

/** Runs every trial that has no output yet, and closes the scorecard unless `signal` aborts. */
export async function runTrials(
  client: Client,
  scorecard: ScorecardSummary,
  evaluation: Evaluation,
  signal: AbortSignal,
): Promise<void> {
  const { id, plan } = scorecard;
  const open = openScorecard(client, scorecard, signal);
  const outbox = new Outbox(open, id);

  async function received(cases: Case[]): Promise<Set<string>> {
    if (!evaluation.resume) return new Set();
    const variables = { id, caseIds: cases.map((item) => item.id) };
    const answer = await retryWhileUnreachable(() => client.request(Received, variables), signal);
    const { receivedOutputs } = found(answer.scorecard, id);
    return new Set(receivedOutputs.map(({ caseId, trial }) => `${trial} ${caseId}`));
  }
  async function* missing() {
    for await (const cases of open.casePages()) {
      const done = await received(cases);
      for (const item of cases)
        for (let trial = 0; trial < plan.trials; trial++)
          if (!done.has(`${trial} ${item.id}`)) yield { item: item as EvaluationCase, trial };
    }
  }

  await outbox.recover();
  const trials = missing();
  async function work(): Promise<void> {
    for await (const { item, trial } of trials) {
      if (signal.aborted || outbox.fault) return;
      await outbox.add(await runTask(evaluation, item, trial));
      // Tasks that never wait would keep requests and Ctrl-C from their turn.
      await setImmediate();
    }
  }
  const workers = await Promise.allSettled(Array.from({ length: plan.concurrency }, work));
  const kept = await outbox.finish();
  const fault = outbox.fault ?? workers.find((each) => each.status === "rejected")?.reason;
  if (fault) {
    const saved = kept > 0 ? `\nThe outputs that were not sent are in ${outbox.file}.` : "";
    const ended = fault.kind === "InvalidState" || fault.kind === "EntryNotFound";
    const next = ended ? "" : `\n${howToResume(id)}`;
    throw new Error(`${fault.message}${saved}${next}`, { cause: fault });
  }
  if (!signal.aborted) await open.close();
}

export const howToResume = (id: string) => `To go on, call evaluate again with resume: "${id}".`;
