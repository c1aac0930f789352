import { randomUUID } from "node:crypto";
import { EntryNotFound, parseSpec } from "@scorecast/core";
import {
  type ApiKeyRow,
  type Db,
  findKeys,
  insertKey,
  markKeyRevoked,
  type Role,
} from "@scorecast/store";
import { z } from "zod";
import type { Engine } from "../engine.ts";
import { sha256 } from "../sha256.ts";
import { type Actor, requireRole } from "./actor.ts";
import { newCredential } from "./credentials.ts";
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
  db: Db,
  workspaceId: string,
  name: string,
  role: Role,
): Promise<NewKey> {
  const secret = newCredential("key");
  const key = {
    id: randomUUID(),
    workspaceId,
    name,
    role,
    hash: sha256(secret),
    createdAt: new Date(),
    revokedAt: null,
  };
  await insertKey(db, key);
  return { key, secret };
}

export async function createKey(
  engine: Engine,
  actor: Actor,
  { name, role }: { name: string; role: Role },
): Promise<NewKey> {
  requireRole(actor, "admin");
  return issueKey(engine.db, actor.workspaceId, parseSpec(keyNameSchema, name, ["name"]), role);
}

export async function listKeys(engine: Engine, actor: Actor): Promise<ApiKeyRow[]> {
  requireRole(actor, "admin");
  return findKeys(engine.db, actor.workspaceId);
}

/** Ends its sessions, links and open subscriptions too. */
export async function revokeKey(engine: Engine, actor: Actor, id: string): Promise<ApiKeyRow> {
  requireRole(actor, "admin");
  return engine.db.transaction(async (tx) => {
    const key = await markKeyRevoked(tx, actor.workspaceId, id);
    // What was given is not quoted: it may be the key itself.
    if (!key)
      throw new EntryNotFound(
        'No key of this workspace has that id. See "scorecast key list".',
        "id",
      );
    await announceRevoked(tx, key.id);
    return key;
  });
}
