import type { Db } from "../db/db.ts";
import { casesSql } from "../uploads/case-sql.ts";
import type { RunInputs } from "./run-inputs.ts";

export interface OutputsOf extends RunInputs {
  trials: number;
}

/**
 * Gives each trial of the first `to.cases` cases the output that `from` has for the same input: that
 * of the case with the same id, else of the only such case. With fewer trials, `from`'s go round.
 */
export async function copyAgainst(
  db: Db,
  from: OutputsOf,
  to: OutputsOf & { cases: number },
): Promise<{ cases: number; hash: string }> {
  // Sorting both sides together pairs them in bounded time, whatever statistics the planner has.
  const [copied] = await db.query<{ cases: number; hash: string }>(
    `with sides as (
       select true as own, case_id, input_hash from ${casesSql("$2", "$5")} as c
       union all select false, case_id, input_hash from ${casesSql("$6")} as c),
     paired as materialized (
       select own, case_id, coalesce(
         max(case_id) filter (where not own) over (partition by input_hash, case_id),
         case when count(*) filter (where not own) over same_input = 1
           then max(case_id) filter (where not own) over same_input end) as other
       from sides window same_input as (partition by input_hash)),
     copied as (
       insert into observations (workspace_id, upload_id, case_id, trial, output)
       select $1, $3, paired.case_id, n, o.output
       from paired cross join generate_series(0, $4::int - 1) as n
       cross join lateral (
         select output, evidence from observations
         where upload_id = $7 and case_id = paired.other and trial = n % $8 limit 1) as o
       where own and o.evidence->'failure' is null and o.evidence->'noAnswer' is null
         and o.evidence->'unfinished' is null
       returning case_id, hashtextextended(case_id || ' ' || output, 0) as hash)
     select count(distinct case_id)::int as cases, coalesce(sum(distinct hash), 0)::text as hash
     from copied`,
    [
      to.workspaceId,
      to.casesUploadId,
      to.outputsUploadId,
      to.trials,
      to.cases,
      from.casesUploadId,
      from.outputsUploadId,
      from.trials,
    ],
  );
  return copied ?? { cases: 0, hash: "" };
}
