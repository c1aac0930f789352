import { randomUUID } from "node:crypto";
import { EntitySchema } from "@mikro-orm/core";
import type { Db } from "../db/db.ts";
import { isUuid } from "../db/storable.ts";

export interface UploadRow {
  id: string;
  workspaceId: string;
  complete: boolean;
  caseCount: number;
  outputCount: number;
  /** Null when it has no cases. */
  casesHash: string | null;
}

export type UploadTotals = Pick<UploadRow, "caseCount" | "outputCount" | "casesHash">;

export const uploadEntity = new EntitySchema<UploadRow>({
  name: "Upload",
  tableName: "uploads",
  properties: {
    id: { type: "uuid", primary: true },
    workspaceId: { type: "text" },
    complete: { type: "boolean" },
    caseCount: { type: "integer" },
    outputCount: { type: "integer" },
    casesHash: { type: "text", nullable: true },
  },
});

/** An empty upload. One that is not complete cannot be found until `completeUpload`. */
export async function createUpload(db: Db, workspaceId: string, complete = true): Promise<string> {
  const id = randomUUID();
  await db.em.insert(uploadEntity, { id, workspaceId, complete, caseCount: 0, outputCount: 0 });
  return id;
}

/** False when it took so long that it was swept. */
export async function completeUpload(
  db: Db,
  workspaceId: string,
  id: string,
  totals: UploadTotals,
): Promise<boolean> {
  const completed = await db.query(
    `update uploads
     set complete = true, case_count = $3, output_count = $4, cases_hash = $5, created_at = now()
     where workspace_id = $1 and id = $2 returning id`,
    [workspaceId, id, totals.caseCount, totals.outputCount, totals.casesHash],
  );
  return completed.length > 0;
}

export async function findUpload(
  db: Db,
  workspaceId: string,
  id: string,
): Promise<UploadRow | null> {
  return isUuid(id) ? db.em.findOne(uploadEntity, { workspaceId, id, complete: true }) : null;
}

const unused = `
  not exists (select from registry_versions where upload_id = uploads.id)
  and not exists (select from scorecards where cases_upload_id = uploads.id)
  and not exists (select from scorecards where outputs_upload_id = uploads.id)`;

/** Does nothing to one that a version or a scorecard refers to. */
export function deleteUpload(db: Db, workspaceId: string, id: string): Promise<void> {
  const key = [workspaceId, id];
  return db.transaction(async (tx) => {
    // Waits for a transaction that is about to refer to it, so that the next statement sees that.
    await tx.query("select from uploads where workspace_id = $1 and id = $2 for update", key);
    await tx.query(`delete from uploads where workspace_id = $1 and id = $2 and ${unused}`, key);
    for (const table of ["cases", "observations"]) {
      await tx.query(
        `delete from ${table} where workspace_id = $1 and upload_id = $2
           and not exists (select from uploads where id = $2)`,
        key,
      );
    }
  });
}

/** Across workspaces: deletes the uploads over an hour old that nothing refers to. */
export async function sweepUploads(db: Db, stopped?: AbortSignal): Promise<void> {
  const stale = await db.query<{ workspaceId: string; id: string }>(
    `select workspace_id as "workspaceId", id from uploads
     where created_at < now() - interval '1 hour' and ${unused}`,
  );
  for (const { workspaceId, id } of stale) {
    await deleteUpload(db, workspaceId, id);
    if (stopped?.aborted) return;
  }
}
