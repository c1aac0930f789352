import { EntryNotFound, InvalidSpec, InvalidState, idSchema, parseSpec } from "@scorecast/core";
import {
  allWorkspaces,
  findPerson,
  findWorkspace,
  insertWorkspace,
  saveDefaultJudgeModel,
  type WorkspaceRow,
} from "@scorecast/store";
import { z } from "zod";
import type { Engine } from "../engine.ts";
import { type Actor, requireRole } from "./actor.ts";
import { audit } from "./audit.ts";
import { isServed } from "./authenticate.ts";
import { issueKey } from "./keys.ts";
import { rolesOf, signedInPerson } from "./people.ts";

const workspaceIdSchema = idSchema.regex(
  /^[^_]/,
  'Ids that start with "_" are reserved. Choose another.',
);

const modelRefSchema = z
  .string()
  .regex(/^[^\s\p{Cc}\p{Cs}]{1,300}$/u, "Give a ref to a model, or provider:name, with no spaces.");

/** The actor in the workspace that a request names. Only the operator may name another than its own. */
export async function actIn(
  engine: Engine,
  actor: Actor,
  workspaceId: string | null | undefined,
): Promise<Actor> {
  if (!workspaceId || workspaceId === actor.workspaceId) return actor;
  requireRole(actor, "operator");
  const there = { ...actor, workspaceId };
  await getWorkspace(engine, there);
  return there;
}

export async function getWorkspace(engine: Engine, { workspaceId }: Actor): Promise<WorkspaceRow> {
  const workspace = isServed(engine, workspaceId) && (await findWorkspace(engine.db, workspaceId));
  if (workspace) return workspace;
  throw new EntryNotFound(
    `There is no workspace "${workspaceId}". See "scorecast workspace list".`,
    "workspace",
  );
}

export async function listWorkspaces(engine: Engine, actor: Actor): Promise<WorkspaceRow[]> {
  requireRole(actor, "operator");
  return (await allWorkspaces(engine.db)).filter(({ id }) => isServed(engine, id));
}

/** The ids of the workspaces that the actor's session may switch to, its own among them. */
export async function reachableWorkspaces(engine: Engine, actor: Actor): Promise<string[]> {
  if (actor.kind === "operator") return (await listWorkspaces(engine, actor)).map(({ id }) => id);
  const personId = signedInPerson(actor);
  const person = personId && (await findPerson(engine.db, personId));
  return person ? [...(await rolesOf(engine.db, person)).keys()] : [actor.workspaceId];
}

export async function createWorkspace(
  engine: Engine,
  actor: Actor,
  id: string,
): Promise<{ workspace: WorkspaceRow; adminKey: string }> {
  requireRole(actor, "operator");
  if (engine.config.mode === "personal") {
    throw new InvalidState(
      'Personal mode has only the workspace "default". For more, run "scorecast serve --shared".',
    );
  }
  parseSpec(workspaceIdSchema, id, ["id"]);
  return engine.db.transaction(async (tx) => {
    const workspace = await insertWorkspace(tx, id);
    if (!workspace) throw InvalidSpec.at("id", `The workspace "${id}" exists. Choose another id.`);
    const there = { ...actor, workspaceId: id };
    await audit(tx, there, "workspace.created", id);
    const { secret } = await issueKey(tx, there, { name: "admin", role: "admin", personId: null });
    return { workspace, adminKey: secret };
  });
}

/** Null or empty clears the default judge model; left out, it stays. */
export async function updateWorkspace(
  engine: Engine,
  actor: Actor,
  { defaultJudgeModel }: { defaultJudgeModel?: string | null | undefined },
): Promise<WorkspaceRow> {
  requireRole(actor, "admin");
  if (defaultJudgeModel !== undefined) {
    const model = defaultJudgeModel?.trim() || null;
    if (model !== null) parseSpec(modelRefSchema, model, ["defaultJudgeModel"]);
    await engine.db.transaction(async (tx) => {
      await saveDefaultJudgeModel(tx, actor.workspaceId, model);
      await audit(tx, actor, "workspace.changed", actor.workspaceId, { defaultJudgeModel: model });
    });
  }
  return getWorkspace(engine, actor);
}
