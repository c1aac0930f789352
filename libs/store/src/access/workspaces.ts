import { EntitySchema } from "@mikro-orm/core";
import type { Db } from "../db/db.ts";
import { storableText } from "../db/storable.ts";

export const defaultWorkspace = "default";

/** Every workspace reads its registry, and only the operator writes it. */
export const sharedWorkspace = "_shared";

export interface WorkspaceRow {
  id: string;
  defaultJudgeModel: string | null;
  createdAt: Date;
}

export const workspaceEntity = new EntitySchema<WorkspaceRow>({
  name: "Workspace",
  tableName: "workspaces",
  properties: {
    id: { type: "text", primary: true },
    defaultJudgeModel: { type: "text", nullable: true },
    createdAt: { type: "datetime" },
  },
});

export function findWorkspace(db: Db, workspaceId: string): Promise<WorkspaceRow | null> {
  return db.em.findOne(workspaceEntity, { id: storableText(workspaceId) });
}

export function allWorkspaces(db: Db): Promise<WorkspaceRow[]> {
  return db.em.findAll(workspaceEntity, { orderBy: { id: "asc" } });
}

/** Null when the id is taken. */
export async function insertWorkspace(db: Db, workspaceId: string): Promise<WorkspaceRow | null> {
  const inserted = await db.query(
    "insert into workspaces (id) values ($1) on conflict do nothing returning id",
    [workspaceId],
  );
  return inserted.length > 0 ? findWorkspace(db, workspaceId) : null;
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
