import { randomUUID } from "node:crypto";
import { EntryNotFound, parseSpec } from "@scorecast/core";
import {
  type ApiKeyRow,
  type Db,
  findKey,
  findKeys,
  findPerson,
  insertKey,
  lockAccess,
  markKeyRevoked,
  type Role,
} from "@scorecast/store";
import { z } from "zod";
import type { Engine } from "../engine.ts";
import { sha256 } from "../sha256.ts";
import { type Actor, hasRole, requireRole } from "./actor.ts";
import { audit } from "./audit.ts";
import { newCredential } from "./credentials.ts";
import { followRoles } from "./follow-roles.ts";
import { announceRevoked } from "./on-revoked.ts";

const keyNameSchema = z
  .string()
  .trim()
  .regex(/^[^\p{Cc}\p{Cs}]{1,100}$/u, "Give the key a name of 1 to 100 characters, on one line.");

export interface NewKey {
  key: ApiKeyRow;
  /** Only its hash is stored. */
  secret: string;
}

export async function issueKey(
  tx: Db,
  actor: Actor,
  { name, role, personId }: Pick<ApiKeyRow, "name" | "role" | "personId">,
): Promise<NewKey> {
  const secret = newCredential("key");
  const key = {
    id: randomUUID(),
    workspaceId: actor.workspaceId,
    name,
    role,
    personId,
    hash: sha256(secret),
    createdAt: new Date(),
    revokedAt: null,
  };
  await insertKey(tx, key);
  await audit(tx, actor, "key.created", key, { role, owner: personId ? actor.name : undefined });
  return { key, secret };
}

/** A person's key is their own, unless they ask for a `service` key, which is the workspace's. */
export async function createKey(
  engine: Engine,
  actor: Actor,
  { role, service, ...given }: { name: string; role: Role; service?: boolean | null | undefined },
): Promise<NewKey> {
  const personId = actor.kind === "person" && !service ? actor.personId : null;
  requireRole(actor, personId ? role : "admin");
  const name = parseSpec(keyNameSchema, given.name, ["name"]);
  return engine.db.transaction(async (tx) => {
    await lockAccess(tx);
    const issued = await issueKey(tx, actor, { name, role, personId });
    // They may have been removed since this request was let in.
    if (personId) await followRoles(tx, actor, { personId });
    return issued;
  });
}

/** An admin manages all of the workspace's keys, and anyone else only their own. */
function onlyOwner(actor: Actor): string | undefined {
  if (actor.kind === "person" && !hasRole(actor, "admin")) return actor.personId;
  requireRole(actor, "admin");
  return undefined;
}

export async function listKeys(engine: Engine, actor: Actor): Promise<ApiKeyRow[]> {
  return findKeys(engine.db, actor.workspaceId, onlyOwner(actor));
}

/** `key` was read for the actor. */
export async function ownerOf(engine: Engine, { personId }: ApiKeyRow): Promise<string | null> {
  return personId && ((await findPerson(engine.db, personId))?.name ?? null);
}

/** Ends its sessions, links and open subscriptions too. */
export async function revokeKey(engine: Engine, actor: Actor, id: string): Promise<ApiKeyRow> {
  const owner = onlyOwner(actor);
  return engine.db.transaction(async (tx) => {
    await lockAccess(tx);
    const key = await findKey(tx, actor.workspaceId, id);
    // What was given is not quoted: it may be the key itself.
    if (!key || (owner && key.personId !== owner))
      throw new EntryNotFound(
        'No key of this workspace has that id. See "scorecast key list".',
        "id",
      );
    requireRole(actor, key.role);
    if (key.revokedAt) return key;
    const revokedAt = await markKeyRevoked(tx, actor.workspaceId, key.id);
    await audit(tx, actor, "key.revoked", key);
    await announceRevoked(tx, key.id);
    return { ...key, revokedAt };
  });
}
