import { Unauthenticated } from "@scorecast/core";
import {
  type ApiKeyRow,
  defaultWorkspace,
  findKey,
  findLiveKeyByHash,
  findLiveSession,
  sharedWorkspace,
} from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { sha256 } from "../sha256.ts";
import { type Actor, operatorActor, outranks } from "./actor.ts";
import { operatorProof, prefixes } from "./credentials.ts";
import { actorOfPerson, trustedDays } from "./people.ts";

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
  const actor = await actorOfKey(engine, row);
  if (actor) return actor;
  throw new Unauthenticated(
    row?.personId
      ? `A personal key works for ${trustedDays.key} days after its owner's last single sign-on. Sign in to the web app, and it works again.`
      : "This key is unknown or revoked. Check it, or ask an admin for a new one.",
  );
}

/** Null once the key, or its owner's membership, is no longer good. */
export async function actorOfKey(engine: Engine, key: ApiKeyRow | null): Promise<Actor | null> {
  if (!key || key.revokedAt || !isServed(engine, key.workspaceId)) return null;
  const { id: keyId, workspaceId, name, role, personId } = key;
  if (!personId) return { kind: "key", id: `key:${keyId}`, name, workspaceId, role, keyId };
  const owner = await actorOfPerson(engine, personId, workspaceId, "key");
  return owner && { ...owner, keyId, role: outranks(role, owner.role) ? owner.role : role };
}

/** Whom a session or a sign-in token stands for. Null once it, its key or its membership is no longer good. */
export async function actorOfSession(engine: Engine, credential: string): Promise<Actor | null> {
  const session = await findLiveSession(engine.db, sha256(credential));
  if (!session || !isServed(engine, session.workspaceId)) return null;
  const { workspaceId, keyId, personId } = session;
  if (keyId) return actorOfKey(engine, await findKey(engine.db, workspaceId, keyId));
  if (personId) return actorOfPerson(engine, personId, workspaceId, "session");
  const sameKey = session.operatorProof === operatorProof(engine, credential);
  return sameKey ? { ...operatorActor, workspaceId } : null;
}

/** Personal mode runs commands as the user, so it is closed to teams that shared the folder before. */
export function isServed(engine: Engine, workspaceId: string): boolean {
  return (
    engine.config.mode === "shared" ||
    workspaceId === defaultWorkspace ||
    workspaceId === sharedWorkspace
  );
}
