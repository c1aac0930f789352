import type { Case } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { containing, storableText } from "../db/storable.ts";
import type { VersionRow } from "../registry/versions.ts";
import { caseAtSql, caseHoldsSql, casesSql, caseWithIdSql } from "./case-sql.ts";

export interface NewCase {
  caseId: string;
  inputHash: string;
  graderShape: string | null;
  /** The whole case, as storable JSON. */
  json: string;
  place: string;
}

/** A row whose key is taken, and the place of the row that took it. */
export interface Duplicate {
  caseId: string;
  place: string;
  firstPlace: string;
}

/** Numbers the cases from `firstOrdinal`. Answers with the first whose id was taken, if any. */
export async function insertCases(
  db: Db,
  workspaceId: string,
  uploadId: string,
  firstOrdinal: number,
  cases: readonly NewCase[],
): Promise<Duplicate | undefined> {
  const ids = cases.map(({ caseId }) => caseId);
  const [inserted] = await db.query<{ count: number }>(
    `with inserted as (
       insert into cases (workspace_id, upload_id, ordinal, case_id, input_hash, grader_shape, place, data)
       select $1, $2, $3 + n - 1, case_id, input_hash, grader_shape, place, data
       from rows from (unnest($4::text[]), unnest($5::text[]), unnest($6::text[]),
                       unnest($7::text[]), json_array_elements($8))
         with ordinality as given (case_id, input_hash, grader_shape, place, data, n)
       on conflict do nothing returning 1)
     select count(*)::int from inserted`,
    [
      workspaceId,
      uploadId,
      firstOrdinal,
      ids,
      cases.map(({ inputHash }) => inputHash),
      cases.map(({ graderShape }) => graderShape),
      cases.map(({ place }) => storableText(place)),
      `[${cases.map(({ json }) => json).join(",")}]`,
    ],
  );
  if (inserted?.count === cases.length) return undefined;

  const stored = await db.query<{ caseId: string; ordinal: number; place: string }>(
    `select case_id as "caseId", ordinal, place from cases where upload_id = $1 and case_id = any($2)`,
    [uploadId, ids],
  );
  const byId = new Map(stored.map((row) => [row.caseId, row]));
  return cases.flatMap(({ caseId, place }, index) => {
    const first = byId.get(caseId);
    return first?.ordinal === firstOrdinal + index
      ? []
      : { caseId, place, firstPlace: first?.place ?? "" };
  })[0];
}

/** A case without its content, which may hold megabytes. */
export interface CaseRow {
  uploadId: string;
  ordinal: number;
  caseId: string;
  bytes: number;
}

/** In dataset order.  */
export function pageCases(
  db: Db,
  workspaceId: string,
  uploadId: string,
  {
    after = -1,
    limit,
    search,
  }: { after?: number | undefined; limit: number; search?: string | null | undefined },
): Promise<CaseRow[]> {
  // Ordinals have no gaps, so a plain page is a range. That keeps it quick with no statistics.
  const wanted = search
    ? `${casesSql("$2", undefined, "$3")} as c
       where ${caseHoldsSql("$5")} and`
    : `${casesSql("$2", "$5", "$3")} as c where`;
  return db.query(
    `select $2::uuid as "uploadId", ordinal, case_id as "caseId", bytes from ${wanted}
       exists (select from uploads where workspace_id = $1 and id = $2)
     order by ordinal limit $4`,
    [workspaceId, uploadId, after + 1, limit, search ? containing(search) : after + 1 + limit],
  );
}

/** The content of each, in their order. */
export async function readCases(db: Db, rows: readonly CaseRow[]): Promise<Case[]> {
  const read = await db.query<{ data: Case }>(
    `select (select data from ${caseAtSql("wanted.upload_id", "wanted.ordinal")} as c)
     from unnest($1::uuid[], $2::int[]) with ordinality as wanted (upload_id, ordinal, place)
     order by place`,
    [rows.map(({ uploadId }) => uploadId), rows.map(({ ordinal }) => ordinal)],
  );
  return read.map(({ data }) => data);
}

export async function findCase(
  db: Db,
  dataset: VersionRow<"dataset">,
  caseId: string,
): Promise<Case | null> {
  const [row] = await db.query<{ data: Case }>(
    `select data from ${caseWithIdSql("$1", "$2")} as c`,
    [dataset.uploadId, storableText(caseId)],
  );
  return row?.data ?? null;
}
