import {
  InvalidSpec,
  InvalidState,
  limits,
  ordinalOf,
  type RecordedOutput,
  release,
} from "@scorecast/core";
import {
  caseOrdinals,
  type Db,
  insertObservations,
  observationKeys,
  type RunState,
  rangesWithoutOutput,
  readResultPart,
  type ScorecardRow,
  storableText,
} from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import type { Engine } from "../engine.ts";
import { changeScorecard } from "./control.ts";
import { parseOutputs, trialPastTheLast, unknownCases } from "./recorded-outputs.ts";
import { requireDeclaredScores } from "./recorded-scores.ts";

function requireOpen(run: RunState): void {
  if (!run.open) throw new InvalidState("The scorecard is not open, so it takes no more outputs.");
}

/** Each is scored at once. Sending the same output again changes nothing, so a service may retry. */
export function addOutputs(
  engine: Engine,
  actor: Actor,
  id: string,
  given: readonly unknown[],
): Promise<ScorecardRow> {
  return changeScorecard(engine, actor, id, async (run, scorecard, tx) => {
    requireOpen(run);
    const { trials } = scorecard.plan;
    const placed = await place(tx, scorecard, parseOutputs(given));
    requireDeclaredScores(scorecard.plan, placed);
    const stored = await readResultPart(tx, scorecard, "output", placed);

    const fresh = placed.filter(({ caseId, trial, observation }, index) => {
      if (stored[index] === null) return true;
      if (stored[index] === storableText(observation.output)) return false;
      throw InvalidSpec.at(
        `outputs[${index}]`,
        `Trial ${trial} of the case "${caseId}" already has another output. Start a new scorecard to score this one.`,
      );
    });
    if (fresh.length > 0)
      await insertObservations(tx, run.workspaceId, scorecard.outputsUploadId, fresh);
    // Outputs may come in thousands of requests, so each sender is recorded once.
    const { senders = [] } = run.work;
    if (fresh.length > 0 && !senders.includes(actor.id)) {
      run.work.senders = [...senders, actor.id];
      await audit(tx, actor, "scorecard.outputs-added", scorecard);
    }

    const ordinals = fresh.map(({ caseOrdinal, trial }) => ordinalOf(caseOrdinal, trial, trials));
    release(
      run.work,
      ordinals.filter((from) => from < run.total).map((from) => ({ from, to: from + 1 })),
    );
  });
}

async function place(tx: Db, scorecard: ScorecardRow, outputs: RecordedOutput[]) {
  const { trials, dataset } = scorecard.plan;
  const ordinals = await caseOrdinals(
    tx,
    scorecard,
    outputs.map(({ caseId }) => caseId),
  );
  return outputs.map((output) => {
    const caseOrdinal = ordinals.get(output.caseId);
    if (caseOrdinal === undefined) throw unknownCases(dataset.name, [output.caseId]);
    if (output.trial >= trials) throw trialPastTheLast(output.trial, trials);
    return { ...output, caseOrdinal };
  });
}

/** Cases that got no output are skipped with `NO_OUTPUT`. */
export function closeScorecard(engine: Engine, actor: Actor, id: string): Promise<ScorecardRow> {
  return changeScorecard(engine, actor, id, async (run, scorecard, tx) => {
    if (!run.open) return;
    run.open = false;
    release(run.work, await rangesWithoutOutput(tx, scorecard));
    await audit(tx, actor, "scorecard.closed", scorecard);
  });
}

/** For a client that goes on after an interruption, and must not make an output twice. */
export function receivedOutputs(engine: Engine, scorecard: ScorecardRow, caseIds: string[]) {
  if (caseIds.length > limits.pageRows)
    throw InvalidSpec.at("caseIds", `Ask for ${limits.pageRows} cases at a time, or fewer.`);
  return observationKeys(engine.db, scorecard.workspaceId, scorecard.outputsUploadId, caseIds);
}
