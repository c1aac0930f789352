import { randomUUID } from "node:crypto";
import { raw } from "@mikro-orm/core";
import type { Db } from "../db/db.ts";
import { entity, p, type RowOf } from "../db/entity.ts";
import { isUuid } from "../db/storable.ts";

export type UploadRow = RowOf<typeof uploadEntity>;
export const uploadEntity = entity("uploads", {
  id: p.uuid().primary(),
  workspaceId: p.text(),
  complete: p.boolean(),
  caseCount: p.integer().default(0),
  outputCount: p.integer().default(0),
  /** Null when it has no cases. */
  casesHash: p.text().nullable(),
  /** The metrics of the scores that came with its outputs. */
  scoreMetrics: p.json<string[]>().nullable(),
  createdAt: p.datetime().defaultRaw("now()"),
});

export type UploadTotals = Pick<
  UploadRow,
  "caseCount" | "outputCount" | "casesHash" | "scoreMetrics"
>;

/** An empty upload. One that is not complete cannot be found until `completeUpload`. */
export async function createUpload(db: Db, workspaceId: string, complete = true): Promise<string> {
  const id = randomUUID();
  await db.em.insert(uploadEntity, { id, workspaceId, complete });
  return id;
}

/** False when it took so long that it was swept. */
export async function completeUpload(
  db: Db,
  workspaceId: string,
  id: string,
  totals: UploadTotals,
): Promise<boolean> {
  const change = { complete: true, ...totals, createdAt: raw("now()") };
  return (await db.em.nativeUpdate(uploadEntity, { workspaceId, id }, change)) > 0;
}

export async function findUpload(
  db: Db,
  workspaceId: string,
  id: string,
): Promise<UploadRow | null> {
  return isUuid(id) ? db.em.findOne(uploadEntity, { workspaceId, id, complete: true }) : null;
}

const unused = `
  not exists (select from case_spans where source_id = uploads.id)
  and not exists (select from registry_versions where upload_id = uploads.id)
  and not exists (select from scorecards where cases_upload_id = uploads.id)
  and not exists (select from scorecards where outputs_upload_id = uploads.id)
  and not exists (select from scorecards where against_upload_id = uploads.id)`;

/** Does nothing to one that a version, a scorecard or an edited dataset refers to. */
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
