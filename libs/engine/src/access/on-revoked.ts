import { type Db, findKey, findLiveSession, notify } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import type { Actor } from "./actor.ts";

const topic = "revoked";

/** `subject` is a key's id or a session's hash. */
export function announceRevoked(tx: Db, subject: string): Promise<void> {
  return notify(tx, topic, subject);
}

/** Calls `listener` once, when any process revokes the actor's key or ends its session. */
export function onRevoked({ db }: Engine, actor: Actor, listener: () => void): () => void {
  const { workspaceId, keyId, sessionHash } = actor;
  let listening = true;

  function stop(): void {
    listening = false;
    unlisten();
  }

  function revoked(): void {
    if (!listening) return;
    stop();
    listener();
  }

  async function isLive(): Promise<boolean> {
    if (sessionHash && !(await findLiveSession(db, sessionHash))) return false;
    return keyId === null || (await findKey(db, workspaceId, keyId))?.revokedAt === null;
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
