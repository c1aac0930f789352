import type { GraderSpec, Range } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableText } from "../db/storable.ts";
import { caseAtSql, casesSql, caseWithIdSql } from "../uploads/case-sql.ts";
import type { ScorecardRow } from "./scorecard-entity.ts";

/** The uploads come from a version and a scorecard that were already read for this workspace. */
export type RunInputs = Pick<ScorecardRow, "workspaceId" | "casesUploadId" | "outputsUploadId">;

/** One list of default graders for each distinct set of metrics among the first `cases` cases. */
export async function defaultGraders(
  db: Db,
  inputs: Pick<RunInputs, "casesUploadId">,
  cases: number,
): Promise<GraderSpec[][]> {
  const rows = await db.query<{ graders: GraderSpec[] }>(
    `select (select data->'graders' from ${caseAtSql("$1", "first")} as c) as graders
     from (
       select min(ordinal) as first from ${casesSql("$1", "$2")} as c
       where grader_shape is not null group by grader_shape
     ) as shapes order by first`,
    [inputs.casesUploadId, cases],
  );
  return rows.map(({ graders }) => graders);
}

export interface OutputSurvey {
  /** The first few ids that the dataset does not have. */
  unknown: string[];
  lastTrial: number;
}

export async function surveyOutputs(db: Db, inputs: RunInputs): Promise<OutputSurvey> {
  const [survey] = await db.query<OutputSurvey>(
    `select
       array(
         select case_id from observations where workspace_id = $1 and upload_id = $3
         except select case_id from ${casesSql("$2")} as c
         order by 1 limit 6) as unknown,
       (select coalesce(max(trial), 0) from observations
        where workspace_id = $1 and upload_id = $3) as "lastTrial"`,
    [inputs.workspaceId, inputs.casesUploadId, inputs.outputsUploadId],
  );
  return survey ?? { unknown: [], lastTrial: 0 };
}

export async function caseOrdinals(
  db: Db,
  inputs: Pick<RunInputs, "casesUploadId">,
  caseIds: readonly string[],
): Promise<Map<string, number>> {
  const rows = await db.query<{ caseId: string; ordinal: number }>(
    `select case_id as "caseId", ordinal
     from unnest($2::text[]) as wanted cross join lateral ${caseWithIdSql("$1", "wanted")} as c`,
    [inputs.casesUploadId, caseIds.map(storableText)],
  );
  return new Map(rows.map(({ caseId, ordinal }) => [caseId, ordinal]));
}

/**
 * One range from the first trial that has no output to the last, if there is any. A range for each
 * gap would make a list as long as the run, and every commit writes that list.
 */
export function rangesWithoutOutput(db: Db, scorecard: ScorecardRow): Promise<Range[]> {
  return db.query(
    `select min(n) as "from", max(n) + 1 as "to", true as "withoutOutput"
     from generate_series(0, $4::int - 1) as n
     where (
       select true from observations
       where workspace_id = $1 and upload_id = $3 and trial = n % $5
         and case_id = (select case_id from ${caseAtSql("$2", "n / $5")} as c)
     ) is null having count(*) > 0`,
    [
      scorecard.workspaceId,
      scorecard.casesUploadId,
      scorecard.outputsUploadId,
      scorecard.total,
      scorecard.plan.trials,
    ],
  );
}

/** For a retry: all but those lost to a fault of ours or a provider's, which run again. */
export async function copyObservations(db: Db, from: RunInputs, toUploadId: string): Promise<void> {
  await db.query(
    `insert into observations (workspace_id, upload_id, case_id, trial, output, evidence)
     select workspace_id, $3, case_id, trial, output, evidence from observations
     where workspace_id = $1 and upload_id = $2
       and evidence->'failure'->>'blame' is distinct from 'outside'`,
    [from.workspaceId, from.outputsUploadId, toUploadId],
  );
}
