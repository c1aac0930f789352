import type { Db } from "../db/db.ts";
import { entity, p, type RowOf } from "../db/entity.ts";
import type { EntryKey } from "../registry/versions.ts";

export type TagProtection = Omit<RowOf<typeof protectionEntity>, "workspaceId" | "judge">;
export const protectionEntity = entity("tag_protections", {
  workspaceId: p.text().primary(),
  judge: p.text().primary(),
  tag: p.text().primary(),
  dataset: p.text(),
  /** Null for the judge's overall score. */
  criterion: p.text().nullable(),
  minKappa: p.double().$type<number>(),
  minLabels: p.integer(),
});

const keyOf = ({ workspaceId, name }: EntryKey) => ({ workspaceId, judge: name });

export async function findProtections(db: Db, entry: EntryKey): Promise<TagProtection[]> {
  if (entry.kind !== "judge") return [];
  return db.em.find(protectionEntity, keyOf(entry), { orderBy: { tag: "asc" } });
}

export async function saveProtection(db: Db, judge: EntryKey, protection: TagProtection) {
  await db.em.upsert(protectionEntity, { ...protection, ...keyOf(judge) });
}

export async function deleteProtection(db: Db, judge: EntryKey, tag: string): Promise<void> {
  await db.em.nativeDelete(protectionEntity, { ...keyOf(judge), tag });
}
