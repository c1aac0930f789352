import type { CaseVerdict, Score, SettledTrial, StepDetail, TrialNote } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableJson } from "../db/storable.ts";
import type { ScorecardKey } from "./scorecard-store.ts";

/** `step` is the place of its grader or judge among the case's own. */
export type StoredScore = Score & { step: number };

export interface ResultRow {
  /** The case's ordinal times the number of trials, plus the trial. */
  ordinal: number;
  caseOrdinal: number;
  caseId: string;
  trial: number;
  stepsDone: number;
  /** Null until it settles. */
  verdict: CaseVerdict | null;
  scores: StoredScore[];
  /** Counted in the scorecard's tally as the result settles, and not stored with it. */
  notes?: TrialNote[] | undefined;
}

export interface DetailRow {
  ordinal: number;
  step: number;
  detail: StepDetail;
}

/**
 * Numbers the results from `afterSeq + 1`, and returns the ordinals of those that changed. A
 * result only moves forward, so a late duplicate changes nothing.
 */
export async function upsertResults(
  tx: Db,
  key: ScorecardKey,
  afterSeq: number,
  results: readonly ResultRow[],
): Promise<Set<number>> {
  if (results.length === 0) return new Set();
  const changed = await tx.query<{ ordinal: number }>(
    `insert into case_results as stored (workspace_id, scorecard_id, ordinal, case_ordinal,
       case_id, trial, seq, steps_done, verdict, scores)
     select $1, $2, ordinal, "caseOrdinal", "caseId", trial, $3 + row_number() over (),
       "stepsDone", verdict, scores
     from json_to_recordset($4) as given (ordinal int, "caseOrdinal" int, "caseId" text, trial int,
       "stepsDone" int, verdict text, scores jsonb)
     on conflict (scorecard_id, ordinal) do update
       set seq = excluded.seq, steps_done = excluded.steps_done, verdict = excluded.verdict,
         scores = excluded.scores
       where stored.verdict is null
         and (stored.steps_done < excluded.steps_done or excluded.verdict is not null)
     returning ordinal`,
    [key.workspaceId, key.id, afterSeq, storableJson(results)],
  );
  return new Set(changed.map(({ ordinal }) => ordinal));
}

export async function insertDetails(
  tx: Db,
  key: ScorecardKey,
  details: readonly DetailRow[],
): Promise<void> {
  if (details.length === 0) return;
  // One line each, as JSON text holds no line break: Postgres splits faster than it parses.
  await tx.query(
    `insert into step_details (workspace_id, scorecard_id, ordinal, step, detail)
     select $1, $2, * from unnest($3::int[], $4::int[], string_to_array($5, e'\\n'))
     on conflict do nothing`,
    [
      key.workspaceId,
      key.id,
      details.map(({ ordinal }) => ordinal),
      details.map(({ step }) => step),
      details.map(({ detail }) => JSON.stringify(detail)).join("\n"),
    ],
  );
}

/** The settled ones among `ordinals`. */
export function settledTrials(
  db: Db,
  key: ScorecardKey,
  ordinals: readonly number[],
): Promise<(SettledTrial & { caseOrdinal: number })[]> {
  return db.query(
    `select case_ordinal as "caseOrdinal", verdict, scores from case_results
     where workspace_id = $1 and scorecard_id = $2 and ordinal = any($3) and verdict is not null`,
    [key.workspaceId, key.id, ordinals],
  );
}
