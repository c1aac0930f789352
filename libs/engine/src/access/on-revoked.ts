import { type Db, findKey, findLiveSession, notify } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import type { Actor } from "./actor.ts";

const topic = "revoked";
/** A timer cannot wait as long as a session lasts. */
const longestWaitMs = 24 * 60 * 60_000;

/** `subject` is a key's id or a session's hash. */
export function announceRevoked(tx: Db, subject: string): Promise<void> {
  return notify(tx, topic, subject);
}

/** Calls `listener` once, when any process revokes the actor's key, or its session ends or expires. */
export function onRevoked({ db }: Engine, actor: Actor, listener: () => void): () => void {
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
    if (sessionHash) {
      const session = await findLiveSession(db, sessionHash);
      if (!session) return false;
      clearTimeout(expiry);
      const waitMs = Math.min(session.expiresAt.getTime() - Date.now(), longestWaitMs);
      if (listening) expiry = setTimeout(check, waitMs).unref();
    }
    return !keyId || (await findKey(db, workspaceId, keyId))?.revokedAt === null;
  }

  // Where it cannot be told, the connection is ended: the client comes back and is checked afresh.
  const check = () => void isLive().then((live) => live || revoked(), revoked);

  const unlisten = db.notifications.on(topic, (subject) => {
    if (subject === null) check();
    else if (subject === keyId || subject === sessionHash) revoked();
  });
  // It may have happened since the actor was authenticated.
  check();
  return stop;
}
