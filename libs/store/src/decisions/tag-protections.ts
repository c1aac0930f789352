import type { Db } from "../db/db.ts";
import type { EntryKey } from "../registry/versions.ts";

export interface TagProtection {
  tag: string;
  dataset: string;
  /** Null for the judge's overall score. */
  criterion: string | null;
  minKappa: number;
  minLabels: number;
}

export async function findProtections(db: Db, entry: EntryKey): Promise<TagProtection[]> {
  if (entry.kind !== "judge") return [];
  return db.query(
    `select tag, dataset, criterion, min_kappa as "minKappa", min_labels as "minLabels"
     from tag_protections where workspace_id = $1 and judge = $2 order by tag`,
    [entry.workspaceId, entry.name],
  );
}

/** The caller holds `lockRegistry`. */
export async function saveProtection(
  tx: Db,
  judge: EntryKey<"judge">,
  { tag, dataset, criterion, minKappa, minLabels }: TagProtection,
): Promise<void> {
  await deleteProtection(tx, judge, tag);
  await tx.query(
    `insert into tag_protections (workspace_id, judge, tag, dataset, criterion, min_kappa, min_labels)
     values ($1, $2, $3, $4, $5, $6, $7)`,
    [judge.workspaceId, judge.name, tag, dataset, criterion, minKappa, minLabels],
  );
}

export async function deleteProtection(
  db: Db,
  judge: EntryKey<"judge">,
  tag: string,
): Promise<void> {
  await db.query(
    "delete from tag_protections where workspace_id = $1 and judge = $2 and tag = $3",
    [judge.workspaceId, judge.name, tag],
  );
}
