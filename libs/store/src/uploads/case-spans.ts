import type { Db } from "../db/db.ts";

/** The ordinals from `from` up to `to`, whose rows are those of `sourceId` from `sourceFrom` on. */
export interface CaseSpan {
  from: number;
  to: number;
  sourceId: string;
  sourceFrom: number;
}

/** Where each of an upload's cases is stored, in order. It is the source of its own rows. */
export async function spansOf(db: Db, uploadId: string, caseCount: number): Promise<CaseSpan[]> {
  const borrowed = await db.query<CaseSpan>(
    `select from_ordinal as "from", to_ordinal as "to", source_id as "sourceId",
       source_from as "sourceFrom"
     from case_spans where upload_id = $1 order by from_ordinal`,
    [uploadId],
  );
  const own = (from: number, to: number) => ({ from, to, sourceId: uploadId, sourceFrom: from });
  return [
    ...borrowed.flatMap((span, at) => [own(borrowed[at - 1]?.to ?? 0, span.from), span]),
    own(borrowed.at(-1)?.to ?? 0, caseCount),
  ].filter(({ from, to }) => from < to);
}

export async function insertSpans(
  db: Db,
  workspaceId: string,
  uploadId: string,
  spans: readonly CaseSpan[],
): Promise<void> {
  await db.query(
    `insert into case_spans (workspace_id, upload_id, from_ordinal, to_ordinal, source_id, source_from)
     select $1, $2, * from json_to_recordset($3)
       as given ("from" int, "to" int, "sourceId" uuid, "sourceFrom" int)`,
    [workspaceId, uploadId, JSON.stringify(spans)],
  );
}
