import { Unauthenticated } from "@scorecast/core";
import {
  defaultWorkspace,
  findKey,
  findLiveKeyByHash,
  findLiveSession,
  sharedWorkspace,
} from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { sha256 } from "../sha256.ts";
import { type Actor, actorOfKey, operatorActor } from "./actor.ts";
import { operatorProof, prefixes } from "./credentials.ts";

/** `credential` is a key, or the value of a session cookie. */
export async function authenticate(engine: Engine, credential: string): Promise<Actor> {
  if (!credential.startsWith(prefixes.session)) return authenticateKey(engine, credential);
  const actor = await actorOfSession(engine, credential);
  if (!actor) throw new Unauthenticated("This session has ended. Sign in again.");
  return { ...actor, sessionHash: sha256(credential) };
}

export async function authenticateKey(engine: Engine, key: string): Promise<Actor> {
  if (!key) throw new Unauthenticated('A key is needed. Send "Authorization: Bearer <key>".');
  // Hashes are compared, so the time taken says nothing about the key.
  const hash = sha256(key);
  if (hash === sha256(engine.config.adminKey)) return { ...operatorActor };
  const row = await findLiveKeyByHash(engine.db, hash);
  if (row && isServed(engine, row.workspaceId)) return actorOfKey(row);
  throw new Unauthenticated(
    "This key is unknown or revoked. Check it, or ask an admin for a new one.",
  );
}

/** Whom a session or a sign-in token stands for. Null once it, or its key, is no longer good. */
export async function actorOfSession(engine: Engine, credential: string): Promise<Actor | null> {
  const session = await findLiveSession(engine.db, sha256(credential));
  if (!session || !isServed(engine, session.workspaceId)) return null;
  const { workspaceId, keyId } = session;
  if (keyId === null) {
    const sameKey = session.operatorProof === operatorProof(engine, credential);
    return sameKey ? { ...operatorActor, workspaceId } : null;
  }
  const key = await findKey(engine.db, workspaceId, keyId);
  return key && !key.revokedAt ? actorOfKey(key) : null;
}

/** Personal mode runs commands as the user, so it is closed to teams that shared the folder before. */
export function isServed(engine: Engine, workspaceId: string): boolean {
  return (
    engine.config.mode === "shared" ||
    workspaceId === defaultWorkspace ||
    workspaceId === sharedWorkspace
  );
}
