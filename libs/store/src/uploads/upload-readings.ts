import type { Reading } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableJson } from "../db/storable.ts";
import type { VersionRow } from "../registry/versions.ts";

/** How a file was asked to be read, and the columns that it then had. */
export type UploadReading = Reading & { columns: string[] };

export async function saveReading(db: Db, uploadId: string, reading: UploadReading): Promise<void> {
  await db.query("update uploads set reading = $2 where id = $1", [
    uploadId,
    storableJson(reading),
  ]);
}

/** The version's own, or else that of the last one before it that has one. */
export async function findReading(
  db: Db,
  dataset: VersionRow<"dataset">,
): Promise<UploadReading | null> {
  const [row] = await db.query<{ reading: UploadReading }>(
    `select reading from registry_versions as v join uploads on uploads.id = v.upload_id
     where v.workspace_id = $1 and v.name = $2 and v.created_at <= $3 and reading is not null
     order by v.created_at desc limit 1`,
    [dataset.workspaceId, dataset.name, dataset.createdAt],
  );
  return row?.reading ?? null;
}
