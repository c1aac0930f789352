import type { CaseSurvey, GraderSpec } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableJson, storableText } from "../db/storable.ts";
import { casesSql } from "../uploads/case-sql.ts";
import type { RunInputs } from "./run-inputs.ts";

// The survey runs in the submit's transaction, so it must not read a large dataset whole.
const mostCases = 10_000;
const mostBytes = 32 * 2 ** 20;
const mostFields = 50;

/** `graders` are the run's, if they replace the cases' own. `fields` read like `vars.name`. */
export async function surveyCases(
  db: Db,
  inputs: RunInputs & { cases: number },
  asked: { graders: readonly GraderSpec[] | undefined; fields: readonly string[] },
): Promise<CaseSurvey> {
  const fields = [...new Set(asked.fields)].slice(0, mostFields).map((field) => {
    const [root = "", ...rest] = storableText(field).split(".");
    const key = rest.join(".");
    return {
      field,
      whole: key ? [root, key] : [root],
      steps: [root, ...(key.match(/[^.[\]]+/g) ?? [])],
    };
  });
  // Each search of the text spares the other cases from being parsed.
  const [survey] = await db.query<Omit<CaseSurvey, "replaced" | "unsupported">>(
    `with bound as materialized (
       select count(*)::int as cases from (
         select sum(bytes) over (order by ordinal) - bytes as before
         from ${casesSql("$1", `least($2::int, ${mostCases})`)} as c) as sizes
       where before < ${mostBytes}),
     seen as not materialized (
       select case_id, data, data::text as text
       from ${casesSql("$1", "(select cases from bound)")} as c)
     select nullif(cases, $2) as "firstCases",
       array(
         select field from json_to_recordset($3) as asked (field text, whole text[], steps text[])
         where (select true from seen
           where data #> whole is not null or data #> steps is not null limit 1) is null) as absent,
       exists (select from seen where case when strpos(text, '"context"') > 0
         then data->>'context' not in ('', '[]') end) as "hasContext",
       (select case_id from seen where case when strpos(text, '"file://') > 0
         then starts_with(data->>'task', 'file://') or exists (
           select from json_each_text(data->'vars') where starts_with(value, 'file://')) end
         limit 1) as "namesFile",
       (select case_id from seen where case when strpos(text, '"unmappedAssertions"') > 0
         then data->'metadata'->'unmappedAssertions' is not null
           and not coalesce((data->'graders')::jsonb @> '[{"id": "unsupported"}]', false) end
         limit 1) as "lostAssertions"
     from bound`,
    [inputs.casesUploadId, inputs.cases, storableJson(fields)],
  );
  if (!survey) throw new Error("A survey of cases gave no row.");
  return { ...survey, ...(await surveyGraders(db, inputs, asked.graders)) };
}

/** Of all the run's cases, as none of their checks may go in silence. */
async function surveyGraders(
  db: Db,
  { casesUploadId, cases }: RunInputs & { cases: number },
  graders: readonly GraderSpec[] | undefined,
): Promise<Pick<CaseSurvey, "replaced" | "unsupported">> {
  const own = `from ${casesSql("$1", "$2")} as c where grader_shape is not null`;
  const [found = { cases: 0, graders: [] }] = await db.query<CaseSurvey["replaced"]>(
    graders
      ? `select count(distinct ordinal)::int as cases,
           coalesce((array_agg(distinct coalesce(grader->>'name', grader->>'id')))[1:5], '{}') as graders
         from (select ordinal, jsonb_array_elements((data->'graders')::jsonb) as grader ${own}) as own
         where not exists (select from jsonb_array_elements($3) as kept where kept = grader)`
      : `select count(*)::int as cases ${own} and case when strpos(data::text, '"unsupported"') > 0
           then (data->'graders')::jsonb @> '[{"id": "unsupported"}]' end`,
    [casesUploadId, cases, ...(graders ? [storableJson(graders)] : [])],
  );
  return graders
    ? { replaced: found, unsupported: 0 }
    : { replaced: { cases: 0, graders: [] }, unsupported: found.cases };
}
