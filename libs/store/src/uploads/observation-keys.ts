import type { Db } from "../db/db.ts";
import { storableText } from "../db/storable.ts";
import type { ObservationKey } from "./observations.ts";

/** The trials of these cases that have an output. */
export function observationKeys(
  db: Db,
  workspaceId: string,
  uploadId: string,
  caseIds: readonly string[],
): Promise<ObservationKey[]> {
  return db.query(
    `select case_id as "caseId", trial from observations
     where workspace_id = $1 and upload_id = $2 and case_id = any($3::text[])
     order by case_id, trial`,
    [workspaceId, uploadId, caseIds.map(storableText)],
  );
}
