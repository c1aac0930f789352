import { casesIn } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableText } from "../db/storable.ts";
import type { ScorecardRow } from "../scorecards/scorecard-entity.ts";
import { casesSql } from "../uploads/case-sql.ts";

/** The cases of a run that share a tag, or a value of one metadata field. */
export interface CaseGroup {
  value: string;
  caseOrdinals: number[];
}

const runCases = ({ casesUploadId, total, plan }: ScorecardRow) => [
  casesUploadId,
  casesIn(total, plan.trials),
];

/** The largest come first. A null field means the tags. */
export function groupCases(
  db: Db,
  scorecard: ScorecardRow,
  field: string | null,
  limit: number,
): Promise<CaseGroup[]> {
  const values =
    field === null
      ? "json_array_elements_text(c.data->'tags')"
      : "unnest(array[c.data->'metadata'->>$4::text])";
  return db.query(
    `select value, array_agg(distinct c.ordinal) as "caseOrdinals"
     from ${casesSql("$1", "$2")} as c cross join ${values} as each_value (value)
     where value is not null
     group by value order by count(distinct c.ordinal) desc, value collate "C" limit $3`,
    [...runCases(scorecard), limit, ...(field === null ? [] : [storableText(field)])],
  );
}

/** The tags (a null field) and each metadata field of the run's cases, with how many values it has. */
export function countCaseValues(
  db: Db,
  scorecard: ScorecardRow,
  limit: number,
): Promise<{ field: string | null; values: number }[]> {
  return db.query(
    `select field, count(*)::int as values from (
       select distinct field, md5(value) from ${casesSql("$1", "$2")} as c cross join lateral (
         select null, json_array_elements_text(c.data->'tags')
         union all select * from json_each_text(c.data->'metadata')) as each_value (field, value)
       where value is not null) as seen
     group by field order by field is not null, count(*) = 1, count(*), field collate "C" limit $3`,
    [...runCases(scorecard), limit],
  );
}
