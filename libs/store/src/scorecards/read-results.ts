import type { CaseVerdict, Range, Score, StepDetail } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { containing, storableJson, storableText } from "../db/storable.ts";
import { caseAtSql, caseHoldsSql } from "../uploads/case-sql.ts";
import type { ScorecardRow } from "./scorecard-entity.ts";
import type { ScorecardKey } from "./scorecard-store.ts";
import type { ResultRow } from "./write-results.ts";

type Optional<T> = { [K in keyof T]?: T[K] | null | undefined };

export type ResultFilter = Optional<{
  verdict: CaseVerdict;
  /** From here to `below`, the conditions are on one and the same score. */
  metric: string;
  status: Score["status"];
  code: string;
  pass: boolean;
  label: string;
  atLeast: number;
  below: number;
  tag: string;
  metadataField: string;
  metadataValue: string;
  text: string;
}>;

export interface ResultSort {
  by: "DATASET" | "VERDICT" | "METRIC";
  metric?: string | null | undefined;
  descending?: boolean | null | undefined;
}

/** A row's place in a sorted list. */
export interface ResultPosition {
  sortKey: number;
  ordinal: number;
}

const columns = `r.ordinal, r.case_ordinal as "caseOrdinal", r.case_id as "caseId", r.trial,
  r.steps_done as "stepsDone", r.verdict, r.scores`;

/** Collects a statement's parameters, and gives the placeholder of each. */
function parameters() {
  const values: unknown[] = [];
  const bind = (value: unknown) =>
    `$${values.push(typeof value === "string" ? storableText(value) : value)}`;
  return { values, bind };
}

type Bind = (value: unknown) => string;

function conditions(scorecard: ScorecardRow, filter: ResultFilter, bind: Bind): string {
  const all = [
    `r.workspace_id = ${bind(scorecard.workspaceId)}`,
    `r.scorecard_id = ${bind(scorecard.id)}`,
  ];
  const ofCase = (test: string) =>
    `(select ${test} from ${caseAtSql(bind(scorecard.casesUploadId), "r.case_ordinal")} as c)`;

  if (filter.verdict) all.push(`r.verdict = ${bind(filter.verdict)}`);

  const { metric, status, code, pass, label, atLeast, below } = filter;
  const equal = Object.entries({ metric, status, code, pass, label }).filter(([, v]) => v != null);
  const onScore = equal.length ? [`s @> ${bind(storableJson(Object.fromEntries(equal)))}`] : [];
  if (atLeast != null) onScore.push(`(s->'value')::float8 >= ${bind(atLeast)}`);
  if (below != null) onScore.push(`(s->'value')::float8 < ${bind(below)}`);
  if (onScore.length) {
    all.push(
      `exists (select from jsonb_array_elements(r.scores) as s where ${onScore.join(" and ")})`,
    );
  }

  if (filter.tag != null) all.push(ofCase(`(c.data->'tags')::jsonb ? ${bind(filter.tag)}`));
  if (filter.metadataField != null) {
    const field = `c.data->'metadata'->>${bind(filter.metadataField)}::text`;
    all.push(ofCase(`${field} is not distinct from ${bind(filter.metadataValue ?? null)}`));
  }
  if (filter.text) {
    const text = bind(containing(filter.text));
    all.push(`((select o.output ilike ${text} from observations as o
          where o.upload_id = ${bind(scorecard.outputsUploadId)}
            and o.case_id = r.case_id and o.trial = r.trial)
      or ${ofCase(caseHoldsSql(text))})`);
  }
  return all.join(" and ");
}

/** Ascending, with the rows that have no value last. Null for plain dataset order. */
function sortKey({ by, metric, descending }: ResultSort, bind: Bind): string | null {
  if (by === "DATASET" && !descending) return null;
  const value = {
    DATASET: () => "r.ordinal",
    VERDICT: () => "array_position(array['FAIL', 'UNDECIDED', 'PASS'], r.verdict)",
    METRIC: () => `(select (s->'value')::float8 from jsonb_array_elements(r.scores) as s
      where s->>'metric' = ${bind(metric ?? "")} limit 1)`,
  }[by]();
  return `coalesce(${descending ? "-" : ""}${value}::float8, ${Number.MAX_VALUE})`;
}

export interface ResultQuery {
  filter?: ResultFilter | null | undefined;
  sort?: ResultSort | null | undefined;
  after?: ResultPosition | undefined;
  skip?: number | null | undefined;
  limit: number;
}

/** Then every ordinal has a row, and both a page and the count follow from arithmetic. */
function isWhole({ settled, total }: ScorecardRow, filter: ResultQuery["filter"]): boolean {
  return settled === total && Object.values(filter ?? {}).every((condition) => condition == null);
}

export function resultsInRange(db: Db, key: ScorecardKey, { from, to }: Range) {
  const condition = "ordinal >= $3::bigint and ordinal < $4::bigint order by ordinal";
  return resultsWhere(db, key, condition, from, to);
}

export function pageResults(
  db: Db,
  scorecard: ScorecardRow,
  { filter, sort, after, skip, limit }: ResultQuery,
): Promise<(ResultRow & ResultPosition)[]> {
  const { values, bind } = parameters();
  const key = sortKey(sort ?? { by: "DATASET" }, bind);
  if (!key && isWhole(scorecard, filter)) {
    const from = (after?.ordinal ?? -1) + 1 + (skip ?? 0);
    return resultsInRange(db, scorecard, { from, to: from + limit });
  }
  const order = key ? `${key}, r.ordinal` : "r.ordinal";
  const start = after && `${key ? `${bind(after.sortKey)}, ` : ""}${bind(after.ordinal)}`;
  return db.query(
    `select ${columns}, ${key ?? 0} as "sortKey" from case_results as r
     where ${conditions(scorecard, filter ?? {}, bind)} ${start ? `and (${order}) > (${start})` : ""}
     order by ${order} offset ${bind(skip ?? 0)} limit ${bind(limit)}`,
    values,
  );
}

export async function countResultRows(
  db: Db,
  scorecard: ScorecardRow,
  filter: ResultFilter,
): Promise<number> {
  if (isWhole(scorecard, filter)) return scorecard.total;
  const { values, bind } = parameters();
  const [row] = await db.query<{ count: number }>(
    `select count(*)::int from case_results as r where ${conditions(scorecard, filter, bind)}`,
    values,
  );
  return row?.count ?? 0;
}

/** In `condition`, parameters start at $3. */
function resultsWhere(db: Db, key: ScorecardKey, condition: string, ...values: unknown[]) {
  return db.query<ResultRow & ResultPosition>(
    `select ${columns}, 0 as "sortKey" from case_results as r
     where workspace_id = $1 and scorecard_id = $2 and ${condition}`,
    [key.workspaceId, key.id, ...values],
  );
}

/** How many rows of the list come before one, or null if that is not in the list. */
export async function placeOfResult(
  db: Db,
  scorecard: ScorecardRow,
  ordinal: number,
  { filter, sort }: Pick<ResultQuery, "filter" | "sort">,
): Promise<number | null> {
  const { values, bind } = parameters();
  const key = sortKey(sort ?? { by: "DATASET" }, bind);
  if (!key && isWhole(scorecard, filter)) return ordinal;
  const [row] = await db.query<{ place: number }>(
    `select place::int from (
       select r.ordinal, row_number() over (order by ${key ? `${key}, ` : ""}r.ordinal) - 1 as place
       from case_results as r where ${conditions(scorecard, filter ?? {}, bind)}) as list
     where ordinal = ${bind(ordinal)}`,
    values,
  );
  return row?.place ?? null;
}

export function findResults(db: Db, key: ScorecardKey, ordinals: readonly number[]) {
  return resultsWhere(db, key, "ordinal = any($3)", ordinals);
}

/** The results whose last change was numbered after `after`, up to and including `upTo`. */
export function resultsBetween(db: Db, key: ScorecardKey, after: number, upTo: number) {
  return resultsWhere(db, key, "seq > $3 and seq <= $4 order by seq", after, upTo);
}

export async function findDetails(
  db: Db,
  key: ScorecardKey,
  ordinals: readonly number[],
): Promise<{ ordinal: number; step: number; detail: StepDetail }[]> {
  const rows = await db.query<{ ordinal: number; step: number; detail: string }>(
    `select ordinal, step, detail from step_details
     where workspace_id = $1 and scorecard_id = $2 and ordinal = any($3)`,
    [key.workspaceId, key.id, ordinals],
  );
  return rows.map((row) => ({ ...row, detail: JSON.parse(row.detail) as StepDetail }));
}

export async function detailBytes(
  db: Db,
  key: ScorecardKey,
  ordinals: readonly number[],
): Promise<number> {
  const [row] = await db.query<{ bytes: number | null }>(
    `select sum(octet_length(detail))::float8 as bytes from step_details
     where workspace_id = $1 and scorecard_id = $2 and ordinal = any($3)`,
    [key.workspaceId, key.id, ordinals],
  );
  return row?.bytes ?? 0;
}
