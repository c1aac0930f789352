// An edited dataset borrows its unchanged rows (`case_spans`), so `cases` is read only through these
// subqueries. They take SQL expressions, and have that table's columns. Each `limit` and `offset`
// keeps a join an index look-up, whatever statistics the planner has.

const rest = "case_id, input_hash, grader_shape, data, bytes";
const own = (upload: string) => `select ordinal, ${rest} from cases where upload_id = ${upload}`;
const borrowed = `select lent.ordinal - span.source_from + span.from_ordinal, ${rest}`;

/** The cases with ordinals from `from` up to `to`, in no order. */
export function casesSql(upload: string, to = "2147483647", from = "0"): string {
  const inSource = (ordinal: string) => `${ordinal} - span.from_ordinal + span.source_from`;
  return `(${own(upload)} and ordinal >= ${from} and ordinal < ${to}
    union all ${borrowed} from case_spans as span cross join lateral (
      ${own("span.source_id")} and ordinal >= ${inSource(`greatest(${from}, span.from_ordinal)`)}
        and ordinal < ${inSource(`least(${to}, span.to_ordinal)`)} offset 0) as lent
    where span.upload_id = ${upload} and span.from_ordinal < ${to} and span.to_ordinal > ${from})`;
}

export function caseAtSql(upload: string, ordinal: string): string {
  return `(select * from (${own(upload)} and ordinal = ${ordinal}
    union all ${borrowed} from (
      select * from case_spans where upload_id = ${upload} and from_ordinal <= ${ordinal}
      order by from_ordinal desc limit 1) as span
    cross join lateral (
      ${own("span.source_id")} and ordinal = ${ordinal} - span.from_ordinal + span.source_from
      limit 1) as lent
    where span.to_ordinal > ${ordinal}) as found limit 1)`;
}

/** `caseId` must name its table, as in `o.case_id`. */
export function caseWithIdSql(upload: string, caseId: string): string {
  return `(select * from (${own(upload)} and case_id = ${caseId}
    union all ${borrowed}
    from unnest(array(select distinct source_id from case_spans where upload_id = ${upload})) as lender
    cross join lateral (${own("lender")} and case_id = ${caseId} limit 1) as lent
    cross join lateral (
      select * from case_spans
      where source_id = lender and upload_id = ${upload} and source_from <= lent.ordinal
      order by source_from desc limit 1) as span
    where lent.ordinal - span.source_from < span.to_ordinal - span.from_ordinal) as found limit 1)`;
}

/** Whether a search finds the case `c`. `pattern` is an SQL expression, as `containing` makes it. */
export function caseHoldsSql(pattern: string): string {
  return `(c.case_id collate "default" ilike ${pattern}
    or c.data->>'task' ilike ${pattern} or c.data->>'expected' ilike ${pattern}
    or exists (select from json_array_elements_text(c.data->'tags') where value ilike ${pattern})
    or exists (select from json_each_text(c.data->'metadata') where value ilike ${pattern})
    or exists (select from json_each_text(c.data->'vars') where value ilike ${pattern}))`;
}
