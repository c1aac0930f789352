import { hash } from "node:crypto";
import {
  type ComparedCase,
  type SavedScorecard,
  type Score,
  savedFormat,
  scorerIdentity,
} from "@scorecast/core";
import type { ScorecardRow, StoredScore } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { resultPages, resultParts } from "./results.ts";

/** All that a comparison needs of a scorecard. It holds no task, output or reason. */
export async function savedScorecard(
  engine: Engine,
  scorecard: ScorecardRow,
): Promise<SavedScorecard> {
  const { id, name, status, plan } = scorecard;
  const cases: ComparedCase[] = [];
  for await (const page of resultPages(engine, scorecard, 2000)) {
    const inputHashes = await resultParts(engine, "inputHash", page);
    for (const [index, { caseId, verdict, scores }] of page.entries()) {
      if (verdict === null) continue;
      const trial = { verdict, scores: scores.map(bare) };
      const last = cases.at(-1);
      // A push onto an empty list would reserve room for 17 trials in every case.
      if (last?.caseId === caseId) last.trials.push(trial);
      else cases.push({ caseId, inputHash: inputHashes[index] ?? "", trials: [trial] });
    }
  }

  return {
    format: savedFormat,
    id,
    name,
    status,
    datasetHash: plan.dataset.content.casesHash,
    judges: plan.steps
      .filter(({ metric }) => metric.startsWith("judge:"))
      .map((step) => ({
        metric: step.metric,
        hash: hash("sha256", scorerIdentity(step), "base64url"),
      })),
    metrics: plan.metrics,
    cases,
  };
}

function bare({ step: _step, ...score }: StoredScore): Score {
  return score.status === "MEASURED" ? { ...score, reason: undefined } : { ...score, reason: "" };
}
