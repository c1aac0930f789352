import type { Range } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableText } from "../db/storable.ts";
import { caseAtSql, casesSql, caseWithIdSql } from "./case-sql.ts";
import type { CaseRow } from "./cases.ts";

// The uploads here come from versions or scorecards that were already read for the workspace.

const columns = `$1::uuid as "uploadId", ordinal, case_id as "caseId", bytes`;

/** Unknown ids are left out. */
export function casesWithIds(db: Db, uploadId: string, ids: readonly string[]): Promise<CaseRow[]> {
  return db.query(
    `select ${columns} from unnest($2::text[]) as wanted
     cross join lateral ${caseWithIdSql("$1", "wanted")} as c`,
    [uploadId, ids.map(storableText)],
  );
}

export function casesAt(db: Db, uploadId: string, ordinals: readonly number[]): Promise<CaseRow[]> {
  return db.query(
    `select ${columns} from unnest($2::int[]) as wanted
     cross join lateral ${caseAtSql("$1", "wanted")} as c`,
    [uploadId, ordinals],
  );
}

export function casesWithInputs(
  db: Db,
  uploadId: string,
  inputHashes: readonly string[],
): Promise<CaseRow[]> {
  return db.query(
    `select ${columns} from ${casesSql("$1")} as c where input_hash = any($2) order by ordinal`,
    [uploadId, inputHashes],
  );
}

/** The highest id that is a whole number, or 0. */
export async function highestCaseNumber(db: Db, uploadId: string): Promise<number> {
  const [row] = await db.query<{ highest: number | null }>(
    `select max(case_id::bigint)::float8 as highest from ${casesSql("$1")} as c
     where case_id ~ '^[0-9]{1,15}$'`,
    [uploadId],
  );
  return row?.highest ?? 0;
}

/** Hashes that a JavaScript number holds exactly. */
export interface CasePrint {
  id: number;
  /** Of all but its id. */
  content: number;
  input: number;
  /** Its id, if that is a whole number, and otherwise 0. */
  number: number;
}

export function casePrints(db: Db, uploadId: string, { from, to }: Range): Promise<CasePrint[]> {
  const print = (text: string) => `(hashtextextended(${text}, 0) >> 11)::float8`;
  return db.query(
    `select ${print("case_id")} as id, ${print("(data::jsonb - 'id')::text")} as content,
       ${print("input_hash")} as input,
       case when case_id ~ '^[0-9]{1,15}$' then case_id::float8 else 0 end as number
     from ${casesSql("$1", "$3", "$2")} as c order by ordinal`,
    [uploadId, from, to],
  );
}
