import type { Score } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableText } from "../db/storable.ts";
import type { ScorecardRow } from "../scorecards/scorecard-entity.ts";
import { outputHashSql } from "./labels.ts";

/** Where to look for scores: one metric of one scorecard. */
export interface ScoreSource
  extends Pick<ScorecardRow, "id" | "casesUploadId" | "outputsUploadId"> {
  trials: number;
  metric: string;
}

export interface LabelledOutput {
  scorecardId: string;
  ordinal: number;
  caseId: string;
  trial: number;
  /** One from each author. */
  labels: string[];
  /** Without its reason. */
  score: Score | null;
}

/**
 * Each labelled output that one of `sources` has a result for, once: with its first measured
 * score, going by the order of the sources and then of the trials.
 */
export function labelledOutputs(
  db: Db,
  asked: { workspaceId: string; dataset: string; question: string },
  sources: readonly ScoreSource[],
): Promise<LabelledOutput[]> {
  // The limits keep every step an index lookup, also on tables that have no statistics yet.
  return db.query(
    `with sources as materialized (
       select * from json_to_recordset($4) as given (place int, id uuid, "casesUploadId" uuid,
         "outputsUploadId" uuid, trials int, metric text)),
     labelled as (
       select case_id, input_hash, output_hash, array_agg(label) as labels from labels
       where workspace_id = $1 and dataset = $2 and question = $3 group by 1, 2, 3)
     select found.id as "scorecardId", found.ordinal, l.case_id as "caseId", found.trial, l.labels,
       found.score - 'reason' as score
     from labelled as l cross join lateral (
       select s.place, s.id, r.ordinal, o.trial, score
       from sources as s
       cross join lateral (
         select ordinal from cases
         where upload_id = s."casesUploadId" and case_id = l.case_id and input_hash = l.input_hash
         limit 1) as c
       cross join lateral (
         select trial from observations as o
         where upload_id = s."outputsUploadId" and case_id = l.case_id
           and ${outputHashSql} = l.output_hash offset 0) as o
       cross join lateral (
         select ordinal, scores from case_results
         where workspace_id = $1 and scorecard_id = s.id
           and ordinal = c.ordinal * s.trials + o.trial limit 1) as r
       left join jsonb_array_elements(r.scores) as score on score->>'metric' = s.metric
       order by score->>'status' is distinct from 'MEASURED', s.place, o.trial limit 1) as found
     order by found.place, found.ordinal`,
    [
      asked.workspaceId,
      asked.dataset,
      storableText(asked.question),
      JSON.stringify(sources.map((source, place) => ({ ...source, place }))),
    ],
  );
}
