import { type Db, findKey, findLiveSession, notify } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import type { Actor } from "./actor.ts";
import { actorOfKey } from "./authenticate.ts";
import { actorOfPerson } from "./people.ts";

const topic = "revoked";
/** Nothing is announced when a session expires, or a person's last sign-in grows too old. */
const longestWaitMs = 60 * 60_000;

/** `subject` is a key's id or a session's hash. */
export function announceRevoked(tx: Db, subject: string): Promise<void> {
  return notify(tx, topic, subject);
}

const rolesIn = (workspaceId: string) => `roles ${workspaceId}`;

/** Some people's roles in the workspace may have changed. */
export function announceRoles(tx: Db, workspaceId: string): Promise<void> {
  return notify(tx, topic, rolesIn(workspaceId));
}

/** Calls `listener` once, when the actor's key, session or role ends, through any process. */
export function onRevoked(engine: Engine, actor: Actor, listener: () => void): () => void {
  const { db } = engine;
  const { workspaceId, keyId, sessionHash } = actor;
  let listening = true;
  let expiry: NodeJS.Timeout | undefined;

  function stop(): void {
    listening = false;
    clearTimeout(expiry);
    unlisten();
  }

  function revoked(): void {
    if (!listening) return;
    stop();
    listener();
  }

  async function isLive(): Promise<boolean> {
    const session = sessionHash ? await findLiveSession(db, sessionHash) : undefined;
    if (sessionHash && !session) return false;
    clearTimeout(expiry);
    const leftMs = session ? session.expiresAt.getTime() - Date.now() : longestWaitMs;
    if (listening) expiry = setTimeout(check, Math.min(leftMs, longestWaitMs)).unref();
    return (await actorNow())?.role === actor.role;
  }

  async function actorNow(): Promise<Actor | null> {
    if (keyId) return actorOfKey(engine, await findKey(db, workspaceId, keyId));
    return actor.kind === "person"
      ? actorOfPerson(engine, actor.personId, workspaceId, "session")
      : actor;
  }

  // Where it cannot be told, the connection is ended: the client comes back and is checked afresh.
  const check = () => void isLive().then((live) => live || revoked(), revoked);

  const unlisten = db.notifications.on(topic, (subject) => {
    if (subject === null || (actor.kind === "person" && subject === rolesIn(workspaceId))) check();
    else if (subject === keyId || subject === sessionHash) revoked();
  });
  // It may have happened since the actor was authenticated.
  check();
  return stop;
}
