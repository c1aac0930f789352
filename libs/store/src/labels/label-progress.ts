import type { Db } from "../db/db.ts";
import { storableText } from "../db/storable.ts";
import type { ScorecardRow } from "../scorecards/scorecard-entity.ts";
import { caseWithIdSql } from "../uploads/case-sql.ts";
import { inputHashSql, outputHashSql } from "./output-keys.ts";
import { heldSql } from "./read-labels.ts";

export interface LabelProgress {
  /** The results whose output the author has labelled. */
  labelled: number;
  /** How many results come before the first output that they have not. */
  firstOpen: number | null;
  /** That output's ordinal, which stays the same while a run goes on. */
  firstOpenAt: number | null;
}

/** Without an `owner`, it counts every label under the author's name. */
export async function findLabelProgress(
  db: Db,
  scorecard: ScorecardRow,
  { question, author, owner }: { question: string; author: string; owner?: string },
): Promise<LabelProgress> {
  const [progress] = await db.query<LabelProgress>(
    `with results as not materialized (
       select ordinal, case_id, trial from case_results where workspace_id = $1 and scorecard_id = $2),
     done as materialized (
       select distinct c.ordinal * $8 + o.trial as ordinal from labels as l
       cross join lateral (
         select ordinal from ${caseWithIdSql("$3", "l.case_id")} as c
         where ${inputHashSql("$5")} = l.input_hash
         limit 1) as c
       cross join lateral (
         select trial from observations as o
         where upload_id = $4 and case_id = l.case_id and ${outputHashSql("$6", "$9")} = l.output_hash
         offset 0) as o
       where l.workspace_id = $1 and l.dataset = $5 and l.question = $6
         and case when $10::text is not null and ${heldSql} then l.owner = $10 else l.author = $7 end),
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
        from first_open) as "firstOpen",
       (select ordinal from first_open) as "firstOpenAt"`,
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
      owner,
    ],
  );
  return progress ?? { labelled: 0, firstOpen: null, firstOpenAt: null };
}

/** The result at this ordinal, else the next, else the last; and the ordinals of its neighbours. */
export async function findNeighbours(
  db: Db,
  { workspaceId, id }: ScorecardRow,
  ordinal: number,
): Promise<{ at: number | null; previous: number | null; next: number | null }> {
  const results = "from case_results where workspace_id = $1 and scorecard_id = $2";
  const [found] = await db.query<Record<"at" | "previous" | "next", number | null>>(
    `select at, (select max(ordinal) ${results} and ordinal < at) as previous,
       (select min(ordinal) ${results} and ordinal > at) as next
     from coalesce(
       (select min(ordinal) ${results} and ordinal >= $3), (select max(ordinal) ${results})) as at`,
    [workspaceId, id, ordinal],
  );
  return found ?? { at: null, previous: null, next: null };
}
