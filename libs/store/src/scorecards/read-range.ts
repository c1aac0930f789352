import type { Case, CaseVerdict, Observation, Range } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { observationOf } from "../uploads/observations.ts";
import type { ScorecardRow } from "./scorecard-entity.ts";
import type { StoredScore } from "./write-results.ts";

/** One trial of one case, with whatever is already stored for it. */
export interface Trial {
  ordinal: number;
  caseOrdinal: number;
  trial: number;
  case: Case;
  observation: Observation | undefined;
  stepsDone: number;
  verdict: CaseVerdict | null;
  scores: StoredScore[];
}

type Row = Omit<Trial, "observation"> & Parameters<typeof observationOf>[0] & { observed: boolean };

/** Keeps a job over huge cases small. It hands back the part of its range that was not read. */
const maxBytes = 4 * 1024 * 1024;

/** The start of a range, in order: all of it unless its cases are large. */
export async function readRange(db: Db, scorecard: ScorecardRow, range: Range): Promise<Trial[]> {
  // The limits make each join an index look-up, whatever statistics the planner has.
  const rows = await db.query<Row>(
    `select ordinal, "caseOrdinal", trial, data as case, output, evidence,
       output is not null as observed, "stepsDone", verdict, scores
     from (
       select n as ordinal, n / $7 as "caseOrdinal", n % $7 as trial, c.data, o.output, o.evidence,
         coalesce(r.steps_done, 0) as "stepsDone", r.verdict, coalesce(r.scores, '[]') as scores,
         sum(pg_column_size(c.data) + coalesce(octet_length(o.output), 0)
           + coalesce(pg_column_size(o.evidence), 0))
           over (order by n rows between unbounded preceding and 1 preceding) as before
       from generate_series($5::int, $6::int - 1) as n
       cross join lateral (
         select case_id, data from cases where upload_id = $3 and ordinal = n / $7 limit 1) as c
       left join lateral (
         select output, evidence from observations
         where upload_id = $4 and case_id = c.case_id and trial = n % $7 limit 1) as o on true
       left join lateral (
         select steps_done, verdict, scores from case_results
         where workspace_id = $1 and scorecard_id = $2 and ordinal = n limit 1) as r on true
     ) as trials
     where coalesce(before, 0) < ${maxBytes} order by ordinal`,
    [
      scorecard.workspaceId,
      scorecard.id,
      scorecard.casesUploadId,
      scorecard.outputsUploadId,
      range.from,
      range.to,
      scorecard.plan.trials,
    ],
  );
  return rows.map(({ output, evidence, observed, ...trial }) => ({
    ...trial,
    observation: observed ? observationOf({ output, evidence }) : undefined,
  }));
}
