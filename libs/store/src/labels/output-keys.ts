import { casesIn, pairwiseQuestion } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableText } from "../db/storable.ts";
import { filesHashSql } from "../decisions/compared-cases.ts";
import type { ScorecardRow } from "../scorecards/scorecard-entity.ts";
import { caseWithIdSql } from "../uploads/case-sql.ts";

/** What a label is on: one exact output of one case. */
export interface OutputKey {
  caseId: string;
  inputHash: string;
  outputHash: string;
}

export const outputKeyText = (key: OutputKey) => `${key.inputHash} ${key.outputHash} ${key.caseId}`;

const hashSql = (of: string) => `encode(sha256(convert_to(${of}.output, 'UTF8')), 'base64')`;

/** Of the observation `o` and the output that it is set against. Null if there is none. */
const pairHashSql = (againstUpload: string) => `${hashSql("o")} || (
  select ${hashSql("a")} from observations as a
  where a.upload_id = ${againstUpload} and a.case_id = o.case_id and a.trial = o.trial)`;

/** What a label for the observation `o` is on: its output, or to say which is better, the pair. */
export const outputHashSql = (question: string, againstUpload: string) =>
  `case when starts_with(${question}, '${pairwiseQuestion}') then ${pairHashSql(againstUpload)} else ${hashSql("o")} end`;

/**
 * Of the case `c` in the workspace $1. A repo case with other files is another case, except where it
 * has labels from release 0.1.0, which did not record the files.
 */
export const inputHashSql = (dataset: string) => `c.input_hash || coalesce((
  select files from (select ${filesHashSql} as files) as own
  where files is not null and not exists (
    select from (
      select workspace_id, dataset, case_id, input_hash from labels
      union all select workspace_id, dataset, case_id, input_hash from past_labels) as old
    where old.workspace_id = $1 and old.dataset = ${dataset}
      and old.case_id = c.case_id and old.input_hash = c.input_hash)), '')`;

export interface CaseOutputs extends Omit<OutputKey, "outputHash"> {
  outputs: { trial: number; outputHash: string; pairHash: string | null }[];
}

/** Those of `caseIds` that are part of the run, each with the outputs that it has so far. */
export function findCaseOutputs(
  db: Db,
  scorecard: ScorecardRow,
  caseIds: readonly string[],
): Promise<CaseOutputs[]> {
  return db.query(
    `select c.case_id as "caseId", ${inputHashSql("$7")} as "inputHash", (
       select coalesce(json_agg(json_build_object('trial', o.trial, 'outputHash', ${hashSql("o")},
         'pairHash', ${pairHashSql("$6")})), '[]')
       from observations as o
       where o.workspace_id = $1 and o.upload_id = $3 and o.case_id = c.case_id) as outputs
     from unnest($4::text[]) as wanted (case_id)
     cross join lateral ${caseWithIdSql("$2", "wanted.case_id")} as c
     where c.ordinal < $5`,
    [
      scorecard.workspaceId,
      scorecard.casesUploadId,
      scorecard.outputsUploadId,
      caseIds.map(storableText),
      casesIn(scorecard.total, scorecard.plan.trials),
      scorecard.againstUploadId,
      scorecard.plan.dataset.name,
    ],
  );
}
