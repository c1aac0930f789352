import type { Case } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableJson, storableText } from "../db/storable.ts";
import type { EntryKey } from "../registry/versions.ts";

/** One case of a dataset's draft. */
export interface DraftCase {
  caseId: string;
  /** Null when the case is removed. */
  data: Case | null;
  /** Of the case that it replaces. Null when it is added. */
  baseHash: string | null;
  changedBy: string;
}

type Dataset = Pick<EntryKey, "workspaceId" | "name">;

/** In the order of their first change. */
export function findDraftCases(db: Db, { workspaceId, name }: Dataset): Promise<DraftCase[]> {
  return db.query(
    `select case_id as "caseId", data, base_hash as "baseHash", changed_by as "changedBy"
     from draft_cases where workspace_id = $1 and dataset = $2 order by id`,
    [workspaceId, name],
  );
}

export async function saveDraftCases(
  db: Db,
  { workspaceId, name }: Dataset,
  cases: readonly DraftCase[],
): Promise<void> {
  await db.query(
    `insert into draft_cases (workspace_id, dataset, case_id, data, base_hash, changed_by)
     select $1, $2, * from json_to_recordset($3)
       as given ("caseId" text, data json, "baseHash" text, "changedBy" text)
     on conflict (workspace_id, dataset, case_id) do update
       set data = excluded.data, base_hash = excluded.base_hash, changed_by = excluded.changed_by`,
    [workspaceId, name, storableJson(cases)],
  );
}

/** Without ids, the whole draft. */
export async function deleteDraftCases(
  db: Db,
  { workspaceId, name }: Dataset,
  caseIds?: readonly string[] | null,
): Promise<void> {
  await db.query(
    `delete from draft_cases where workspace_id = $1 and dataset = $2
       and ($3::text[] is null or case_id = any($3))`,
    [workspaceId, name, caseIds?.map(storableText) ?? null],
  );
}

export async function draftSize(db: Db, { workspaceId, name }: Dataset) {
  const [size] = await db.query<{ cases: number; bytes: number }>(
    `select count(*)::int as cases, coalesce(sum(octet_length(data::text)), 0)::float8 as bytes
     from draft_cases where workspace_id = $1 and dataset = $2`,
    [workspaceId, name],
  );
  return size ?? { cases: 0, bytes: 0 };
}
