import type { LabelChangeKind } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableText } from "../db/storable.ts";
import type { ScorecardRow } from "../scorecards/scorecard-entity.ts";
import type { ResultRow } from "../scorecards/write-results.ts";
import { caseWithIdSql } from "../uploads/case-sql.ts";
import { inputHashSql, type OutputKey, outputHashSql } from "./output-keys.ts";

/** Labels belong to a dataset's id, at any version. */
export interface LabelScope {
  workspaceId: string;
  dataset: string;
}

export const labelScope = ({ workspaceId, plan }: ScorecardRow): LabelScope => ({
  workspaceId,
  dataset: plan.dataset.name,
});

export interface LabelRow extends OutputKey {
  question: string;
  label: string;
  author: string;
  /** The id of the person or key whose own judgement it is. Empty if it was entered under a name. */
  owner: string;
  /** Whether it has an owner who can still act. Any other label goes by its author's name. */
  held: boolean;
  /** The own question of the metric that it was given for, if one was named. */
  givenFor: string | null;
  /** Null for a label of release 0.1.0. */
  changeId: string | null;
  /** The name of whoever stored it. */
  createdBy: string;
  createdAt: Date;
}

export interface PastLabelRow extends LabelRow {
  endedBy: string;
  endedAt: Date;
  endedWith: LabelChangeKind;
}

/** Of the label `l` in the workspace $1. A key that was revoked or left behind has a successor of its name. */
export const heldSql = `(l.owner <> '' and (l.owner not like 'key:%' or l.owner in (
  select 'key:' || id from api_keys where workspace_id = $1 and revoked_at is null)))`;

const columns = `l.case_id as "caseId", l.input_hash as "inputHash", l.output_hash as "outputHash",
  l.question, l.label, l.author, l.owner, ${heldSql} as held, l.given_for as "givenFor",
  l.change_id as "changeId", l.created_by as "createdBy", l.created_at as "createdAt"`;

export function findLabels(
  db: Db,
  { workspaceId, dataset }: LabelScope,
  only: { questions?: readonly string[]; caseIds?: readonly string[]; changeId?: string },
): Promise<LabelRow[]> {
  return db.query(
    `select ${columns} from labels as l where workspace_id = $1 and dataset = $2
       and ($3::text[] is null or question = any($3)) and ($4::text[] is null or case_id = any($4))
       and ($5::text is null or change_id = $5)`,
    [workspaceId, dataset, only.questions?.map(storableText), only.caseIds, only.changeId],
  );
}

export function findLabelsEndedIn(
  db: Db,
  { workspaceId, dataset }: LabelScope,
  changeId: string,
): Promise<LabelRow[]> {
  return db.query(
    `select ${columns} from past_labels as l
     where workspace_id = $1 and dataset = $2 and ended_in = $3`,
    [workspaceId, dataset, changeId],
  );
}

type Results = readonly Pick<ResultRow, "caseId" | "trial">[];

/** For each of `results`, the labels on its output, oldest first. */
export function findResultLabels(db: Db, scorecard: ScorecardRow, results: Results) {
  return onResults<LabelRow>(db, scorecard, results, { table: "labels", order: "l.created_at" });
}

/** For each of `results`, the labels that its output no longer has, in the order in which they ended. */
export function findPastLabels(db: Db, scorecard: ScorecardRow, results: Results) {
  return onResults<PastLabelRow>(db, scorecard, results, {
    table: "past_labels",
    more: `, e.created_by as "endedBy", e.created_at as "endedAt", e.kind as "endedWith"`,
    join: "join label_changes as e on e.workspace_id = $1 and e.id = l.ended_in",
    order: "e.seq",
  });
}

async function onResults<Row>(
  db: Db,
  scorecard: ScorecardRow,
  results: Results,
  from: { table: string; order: string; more?: string; join?: string },
): Promise<Row[][]> {
  const rows = await db.query<Row & { place: number }>(
    `select wanted.place::int, ${columns} ${from.more ?? ""}
     from unnest($5::text[], $6::int[]) with ordinality as wanted (case_id, trial, place)
     cross join lateral (
       select * from ${from.table}
       where workspace_id = $1 and dataset = $2 and case_id = wanted.case_id offset 0) as l
     ${from.join ?? ""}
     where l.input_hash = (
         select ${inputHashSql("$2")} from ${caseWithIdSql("$3", "l.case_id")} as c)
       and l.output_hash = (
         select ${outputHashSql("l.question", "$7")} from observations as o
         where o.upload_id = $4 and o.case_id = l.case_id and o.trial = wanted.trial)
     order by ${from.order}, l.question, l.author`,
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
  const labels = results.map((): Row[] => []);
  for (const row of rows) labels[row.place - 1]?.push(row);
  return labels;
}

export async function labelledDatasets(db: Db, workspaceId: string): Promise<string[]> {
  const rows = await db.query<{ dataset: string }>(
    "select distinct dataset from labels where workspace_id = $1 order by 1",
    [workspaceId],
  );
  return rows.map(({ dataset }) => dataset);
}
