import type { LabelChangeKind } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { entity, p, type RowOf } from "../db/entity.ts";
import { storableText } from "../db/storable.ts";

/** One request that changed labels, which is what an undo takes back. */
export type LabelChange = RowOf<typeof labelChangeEntity>;
export const labelChangeEntity = entity("label_changes", {
  workspaceId: p.text().primary(),
  id: p.text().primary(),
  seq: p.integer().generated("identity"),
  dataset: p.text(),
  kind: p.text().$type<LabelChangeKind>(),
  /** Null, like `caseId`, if it bore on several. */
  question: p.text().nullable(),
  caseId: p.text().nullable(),
  /** How many labels it stored, and how many it moved into the history. */
  stored: p.integer(),
  ended: p.integer(),
  undone: p.boolean(),
  owner: p.text(),
  createdBy: p.text(),
  createdAt: p.datetime(),
});

export async function insertLabelChange(tx: Db, change: Omit<LabelChange, "seq">): Promise<void> {
  await tx.em.insert(labelChangeEntity, change as LabelChange);
}

export function findLabelChange(db: Db, workspaceId: string, id: string) {
  return db.em.findOne(labelChangeEntity, { workspaceId, id: storableText(id) });
}

export async function markUndone(tx: Db, { workspaceId, id }: LabelChange): Promise<void> {
  await tx.em.nativeUpdate(labelChangeEntity, { workspaceId, id }, { undone: true });
}

/** Newest first. With `undoableBy`, only that owner's changes which can still be undone. */
export function pageLabelChanges(
  db: Db,
  workspaceId: string,
  { dataset, undoableBy }: { dataset?: string | null | undefined; undoableBy?: string | undefined },
  { limit, after }: { limit: number; after: number | undefined },
): Promise<LabelChange[]> {
  return db.em.find(
    labelChangeEntity,
    {
      workspaceId,
      ...(dataset != null && { dataset: storableText(dataset) }),
      ...(undoableBy && { owner: undoableBy, undone: false, kind: { $ne: "UNDO" as const } }),
      ...(after !== undefined && { seq: { $lt: after } }),
    },
    { orderBy: { seq: "desc" }, limit },
  );
}
