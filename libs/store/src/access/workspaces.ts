import type { Db } from "../db/db.ts";
import { entity, p, type RowOf } from "../db/entity.ts";
import { storableText } from "../db/storable.ts";

export const defaultWorkspace = "default";

/** Every workspace reads its registry, and only the operator writes it. */
export const sharedWorkspace = "_shared";

export type WorkspaceRow = RowOf<typeof workspaceEntity>;
export const workspaceEntity = entity("workspaces", {
  id: p.text().primary(),
  defaultJudgeModel: p.text().nullable(),
  createdAt: p.datetime().defaultRaw("now()"),
});

export function findWorkspace(db: Db, workspaceId: string): Promise<WorkspaceRow | null> {
  return db.em.findOne(workspaceEntity, { id: storableText(workspaceId) });
}

export function allWorkspaces(db: Db): Promise<WorkspaceRow[]> {
  return db.em.findAll(workspaceEntity, { orderBy: { id: "asc" } });
}

/** Null when the id is taken. */
export async function insertWorkspace(db: Db, workspaceId: string): Promise<WorkspaceRow | null> {
  const insert = db.em.qb(workspaceEntity).insert({ id: workspaceId }).onConflict("id").ignore();
  return (await insert.execute("run")).affectedRows > 0 ? findWorkspace(db, workspaceId) : null;
}

export async function defaultJudgeModel(db: Db, workspaceId: string): Promise<string | null> {
  return (await findWorkspace(db, workspaceId))?.defaultJudgeModel ?? null;
}

export async function saveDefaultJudgeModel(
  db: Db,
  workspaceId: string,
  model: string | null,
): Promise<void> {
  await db.em.nativeUpdate(workspaceEntity, { id: workspaceId }, { defaultJudgeModel: model });
}
