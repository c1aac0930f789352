import { EntryNotFound, Unauthenticated } from "@scorecast/core";
import { deleteSession, insertSession, moveSession, saveLastWorkspace } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { sha256 } from "../sha256.ts";
import type { Actor } from "./actor.ts";
import { actorOfSession, authenticateKey } from "./authenticate.ts";
import { newCredential, operatorProof, prefixes } from "./credentials.ts";
import { announceRevoked } from "./on-revoked.ts";
import { signedInPerson, trustedDays } from "./people.ts";
import { reachableWorkspaces } from "./workspaces.ts";

const minute = 60_000;
const day = 24 * 60 * minute;

// A link to a shared server may end up in a CI log. One to a laptop works only on that laptop.
const lifetimes = {
  session: 30 * day,
  person: trustedDays.session * day,
  personal: 7 * day,
  shared: 15 * minute,
};

export interface Session {
  /** The cookie's value. */
  credential: string;
  expiresAt: Date;
  actor: Actor;
}

/** Trades a key, or the token of a sign-in link, for a session. */
export async function createSession(
  engine: Engine,
  proof: { key: string } | { token: string },
): Promise<Session> {
  const actor = await ("key" in proof
    ? authenticateKey(engine, proof.key.trim())
    : actorOfToken(engine, proof.token));
  return openSession(engine, actor);
}

export async function openSession(engine: Engine, actor: Actor): Promise<Session> {
  const lifetimeMs = signedInPerson(actor) ? lifetimes.person : lifetimes.session;
  const issued = await issue(engine, actor, "session", lifetimeMs);
  return { ...issued, actor: { ...actor, sessionHash: sha256(issued.credential) } };
}

/** Takes the actor's session to another of their workspaces, and ends what was open on it. */
export async function switchWorkspace(engine: Engine, actor: Actor, id: string): Promise<void> {
  const { sessionHash } = actor;
  if (!sessionHash) throw new Unauthenticated("Only a browser's session can switch workspaces.");
  if (!(await reachableWorkspaces(engine, actor)).includes(id))
    throw new EntryNotFound("You are not a member of that workspace.", "workspace");
  const personId = signedInPerson(actor);
  await engine.db.transaction(async (tx) => {
    await moveSession(tx, sessionHash, id);
    if (personId) await saveLastWorkspace(tx, personId, id);
    await announceRevoked(tx, sessionHash);
  });
}

export async function endSession(engine: Engine, credential: string): Promise<void> {
  const hash = sha256(credential);
  await engine.db.transaction(async (tx) => {
    if (await deleteSession(tx, hash)) await announceRevoked(tx, hash);
  });
}

/** Good for any number of sign-ins until it expires, and for nothing else. */
export async function createSignInToken(engine: Engine, actor: Actor): Promise<string> {
  return (await issue(engine, actor, "token", lifetimes[engine.config.mode])).credential;
}

async function actorOfToken(engine: Engine, token: string): Promise<Actor> {
  const actor = token.startsWith(prefixes.token) && (await actorOfSession(engine, token));
  if (actor) return actor;
  throw new Unauthenticated(
    "This sign-in link has expired, or is for another server. Use a new link, or a key.",
  );
}

async function issue(engine: Engine, actor: Actor, kind: "session" | "token", lifetimeMs: number) {
  const credential = newCredential(kind);
  const expiresAt = new Date(Date.now() + lifetimeMs);
  await insertSession(engine.db, {
    hash: sha256(credential),
    workspaceId: actor.workspaceId,
    keyId: actor.keyId ?? null,
    personId: signedInPerson(actor),
    operatorProof: actor.kind === "operator" ? operatorProof(engine, credential) : null,
    expiresAt,
  });
  return { credential, expiresAt };
}
