import type { Db } from "../db/db.ts";
import { storableJson, storableText } from "../db/storable.ts";
import type { ScorecardRow } from "../scorecards/scorecard-entity.ts";
import type { LabelScope } from "./read-labels.ts";

/** A trial of a case that was labelled as part of a random sample. */
export interface SampleMember {
  question: string;
  caseId: string;
  trial: number;
  /** Somebody states that they drew it. Otherwise it came from `drawOrder`. */
  stated: boolean;
}

/** A stated sample is random among the very cases that it was drawn from. Our own is among any. */
const populationOf = ({ plan, total }: ScorecardRow) =>
  `${plan.dataset.version} ${total} ${plan.trials}`;

export function findSampleMembers(db: Db, scorecard: ScorecardRow): Promise<SampleMember[]> {
  return db.query(
    `select question, case_id as "caseId", trial, stated from label_samples
     where workspace_id = $1 and dataset = $2 and population in ('', $3)`,
    [scorecard.workspaceId, scorecard.plan.dataset.name, populationOf(scorecard)],
  );
}

export async function insertSampleMembers(
  tx: Db,
  scorecard: ScorecardRow,
  members: readonly SampleMember[],
  changeId: string,
): Promise<void> {
  if (members.length === 0) return;
  await tx.query(
    `insert into label_samples (workspace_id, dataset, population, question, case_id, trial, stated, change_id)
     select $1, $2, case when stated then $3 else '' end, given.*, $5
     from json_to_recordset($4) as given (question text, "caseId" text, trial int, stated boolean)
     on conflict do nothing`,
    [
      scorecard.workspaceId,
      scorecard.plan.dataset.name,
      populationOf(scorecard),
      storableJson(members),
      changeId,
    ],
  );
}

/** Answers with whether the change had added any. */
export async function deleteSampleMembers(tx: Db, scope: LabelScope, changeId: string) {
  const gone = await tx.query(
    "delete from label_samples where workspace_id = $1 and dataset = $2 and change_id = $3 returning 1",
    [scope.workspaceId, scope.dataset, changeId],
  );
  return gone.length > 0;
}

export interface DrawnResult {
  ordinal: number;
  caseOrdinal: number;
  caseId: string;
  trial: number;
  pass: boolean;
}

/**
 * The results that a metric passed or failed, in a random order: first the stated members, then
 * `limit` others. The order follows from a hash of the case's id, so every scorecard of a dataset
 * draws the same cases, and nobody can draw again for a better figure.
 */
export function drawOrder(
  db: Db,
  { workspaceId, id, plan }: ScorecardRow,
  metric: string,
  stated: readonly SampleMember[],
  limit: number,
): Promise<DrawnResult[]> {
  const scored = (pass: boolean) => storableJson([{ metric, status: "MEASURED", pass }]);
  return db.query(
    `select ordinal, case_ordinal as "caseOrdinal", case_id as "caseId", trial, scores @> $3 as pass
     from case_results
     where workspace_id = $1 and scorecard_id = $2 and (scores @> $3 or scores @> $4)
     order by trial || ' ' || case_id not in (select unnest($5::text[])),
       sha256(convert_to($6 || ' ' || trial || ' ' || case_id, 'UTF8'))
     limit $7`,
    [
      workspaceId,
      id,
      scored(true),
      scored(false),
      stated.map(({ trial, caseId }) => `${trial} ${caseId}`),
      storableText(plan.dataset.name),
      stated.length + limit,
    ],
  );
}
