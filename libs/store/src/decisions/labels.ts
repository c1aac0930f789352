import { casesIn, pairwiseQuestion } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableJson, storableText } from "../db/storable.ts";
import type { ScorecardRow } from "../scorecards/scorecard-entity.ts";
import type { ResultRow } from "../scorecards/write-results.ts";
import { caseWithIdSql } from "../uploads/case-sql.ts";
import { filesHashSql } from "./compared-cases.ts";

/** What a label is on: one exact output of one case. */
export interface OutputKey {
  caseId: string;
  inputHash: string;
  outputHash: string;
}

export interface LabelRow {
  question: string;
  label: string;
  author: string;
  /** The name of the key that stored it. */
  createdBy: string;
  createdAt: Date;
}

export type NewLabel = OutputKey & Pick<LabelRow, "question" | "label" | "author">;

const hashSql = (of: string) => `encode(sha256(convert_to(${of}.output, 'UTF8')), 'base64')`;

/** Of the observation `o` and the output that it is set against. Null if there is none. */
const pairHashSql = (againstUpload: string) => `${hashSql("o")} || (
  select ${hashSql("a")} from observations as a
  where a.upload_id = ${againstUpload} and a.case_id = o.case_id and a.trial = o.trial)`;

/** What a label for the observation `o` is on: its output, or to say which is better, the pair. */
export const outputHashSql = (question: string, againstUpload: string) =>
  `case when ${question} = '${pairwiseQuestion}' then ${pairHashSql(againstUpload)} else ${hashSql("o")} end`;

/**
 * Of the case `c` in the workspace $1. A repo case with other files is another case, except where it
 * has labels from release 0.1.0, which did not record the files.
 */
export const inputHashSql = (dataset: string) => `c.input_hash || coalesce((
  select files from (select ${filesHashSql} as files) as own
  where files is not null and not exists (
    select from labels as old where old.workspace_id = $1 and old.dataset = ${dataset}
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

/** One statement, so all or nothing. An author's new label replaces their earlier one. */
export async function saveLabels(
  db: Db,
  { workspaceId, plan }: ScorecardRow,
  labels: readonly NewLabel[],
  createdBy: string,
): Promise<void> {
  // In key order, so that two imports at once cannot deadlock.
  await db.query(
    `insert into labels (workspace_id, dataset, created_by, case_id, input_hash, output_hash,
       question, author, label)
     select $1, $2, $3, given.* from json_to_recordset($4) as given ("caseId" text,
       "inputHash" text, "outputHash" text, question text, author text, label text)
     order by "caseId", "outputHash", question, author
     on conflict on constraint labels_pkey do update
       set label = excluded.label, created_by = excluded.created_by, created_at = now()`,
    [workspaceId, plan.dataset.name, createdBy, storableJson(labels)],
  );
}

/** For each of `results`, the labels on its output, oldest first. */
export async function findLabels(
  db: Db,
  scorecard: ScorecardRow,
  results: readonly Pick<ResultRow, "caseId" | "trial">[],
): Promise<LabelRow[][]> {
  const rows = await db.query<LabelRow & { place: number }>(
    `select wanted.place::int, l.question, l.label, l.author, l.created_by as "createdBy",
       l.created_at as "createdAt"
     from unnest($5::text[], $6::int[]) with ordinality as wanted (case_id, trial, place)
     cross join lateral (
       select * from labels
       where workspace_id = $1 and dataset = $2 and case_id = wanted.case_id offset 0) as l
     where l.input_hash = (
         select ${inputHashSql("$2")} from ${caseWithIdSql("$3", "l.case_id")} as c)
       and l.output_hash = (
         select ${outputHashSql("l.question", "$7")} from observations as o
         where o.upload_id = $4 and o.case_id = l.case_id and o.trial = wanted.trial)
     order by l.created_at, l.question, l.author`,
    [
      scorecard.workspaceId,
      scorecard.plan.dataset.name,
      scorecard.casesUploadId,
      scorecard.outputsUploadId,
      results.map(({ caseId }) => caseId),
      results.map(({ trial }) => trial),
      scorecard.againstUploadId,
    ],
  );
  const labels = results.map((): LabelRow[] => []);
  for (const { place, ...label } of rows) labels[place - 1]?.push(label);
  return labels;
}

export function labelledQuestions(
  db: Db,
  workspaceId: string,
): Promise<{ dataset: string; question: string }[]> {
  return db.query(
    "select distinct dataset, question from labels where workspace_id = $1 order by 1, 2",
    [workspaceId],
  );
}

export interface LabelProgress {
  /** The results whose output the author has labelled. */
  labelled: number;
  /** How many results come before the first output that they have not. */
  firstOpen: number | null;
}

export async function findLabelProgress(
  db: Db,
  scorecard: ScorecardRow,
  { question, author }: Pick<LabelRow, "question" | "author">,
): Promise<LabelProgress> {
  const [progress] = await db.query<LabelProgress>(
    `with results as not materialized (
       select ordinal, case_id, trial from case_results where workspace_id = $1 and scorecard_id = $2),
     done as materialized (
       select c.ordinal * $8 + o.trial as ordinal from labels as l
       cross join lateral (
         select ordinal from ${caseWithIdSql("$3", "l.case_id")} as c
         where ${inputHashSql("$5")} = l.input_hash
         limit 1) as c
       cross join lateral (
         select trial from observations as o
         where upload_id = $4 and case_id = l.case_id and ${outputHashSql("$6", "$9")} = l.output_hash
         offset 0) as o
       where l.workspace_id = $1 and l.dataset = $5 and l.question = $6 and l.author = $7),
     first_open as (
       select ordinal from results as r
       where ordinal not in (select ordinal from done) and (
         select ${outputHashSql("$6", "$9")} is not null from observations as o
         where upload_id = $4 and case_id = r.case_id and trial = r.trial)
       order by ordinal limit 1)
     select
       (select count(*)::int from done
        where (select true from results where ordinal = done.ordinal)) as labelled,
       (select (select count(*)::int from results where ordinal < first_open.ordinal)
        from first_open) as "firstOpen"`,
    [
      scorecard.workspaceId,
      scorecard.id,
      scorecard.casesUploadId,
      scorecard.outputsUploadId,
      scorecard.plan.dataset.name,
      storableText(question),
      storableText(author),
      scorecard.plan.trials,
      scorecard.againstUploadId,
    ],
  );
  return progress ?? { labelled: 0, firstOpen: null };
}
