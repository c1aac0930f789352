import type { Db } from "../db/db.ts";
import { storableJson } from "../db/storable.ts";
import type { LabelRow, LabelScope } from "./read-labels.ts";

/** Makes changes to a dataset's labels take turns, until the end of the transaction. */
export async function lockLabels(tx: Db, { workspaceId, dataset }: LabelScope): Promise<void> {
  await tx.query("select pg_advisory_xact_lock(hashtext('labels ' || $1), hashtext($2))", [
    workspaceId,
    dataset,
  ]);
}

const given = `json_to_recordset($3) as given ("caseId" text, "inputHash" text, "outputHash" text,
  question text, author text, owner text, label text, "givenFor" text, "changeId" text,
  "createdBy" text, "createdAt" timestamptz)`;

const columns = `workspace_id, dataset, case_id, input_hash, output_hash, question, author, owner,
  label, given_for, change_id, created_by, created_at`;

export async function insertLabels(
  tx: Db,
  { workspaceId, dataset }: LabelScope,
  labels: readonly LabelRow[],
): Promise<void> {
  if (labels.length === 0) return;
  await tx.query(`insert into labels (${columns}) select $1, $2, given.* from ${given}`, [
    workspaceId,
    dataset,
    storableJson(labels),
  ]);
}

/** The only way in which a label leaves: into its output's history. */
export async function endLabels(
  tx: Db,
  { workspaceId, dataset }: LabelScope,
  labels: readonly LabelRow[],
  changeId: string,
): Promise<void> {
  if (labels.length === 0) return;
  // The look-up by key keeps the planner from a nested scan, on a table with no statistics yet.
  await tx.query(
    `with ended as (
       delete from labels where ctid = any(array(
         select (select ctid from labels as l
           where (workspace_id, dataset, case_id, input_hash, output_hash, l.question, l.author, l.owner)
             = ($1, $2, "caseId", "inputHash", "outputHash", given.question, given.author, given.owner))
         from ${given}))
       returning ${columns})
     insert into past_labels (${columns}, ended_in) select *, $4 from ended`,
    [workspaceId, dataset, storableJson(labels), changeId],
  );
}
