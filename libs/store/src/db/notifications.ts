import { EventEmitter } from "node:events";
import pg from "pg";
import type { Db } from "./db.ts";

const channel = "scorecast";
const reconnectMs = 250;

/** Tells every process to look again at `topic`, once the transaction commits. */
export async function notify(db: Db, topic: string, subject: string): Promise<void> {
  await db.query("select pg_notify($1, $2)", [channel, `${topic} ${subject}`]);
}

export interface Notifications {
  /**
   * `subject` is null after a reconnect, when any notification may have been missed.
   * Returns the function that stops listening.
   */
  on(topic: string, listener: (subject: string | null) => void): () => void;
  close(): Promise<void>;
}

/** One listening connection for the whole process. It is listening by the time this resolves. */
export async function listen(config: pg.ClientConfig): Promise<Notifications> {
  const topics = new EventEmitter().setMaxListeners(0);
  let client: pg.Client;
  let retry: NodeJS.Timeout | undefined;
  let closed = false;

  async function connect(): Promise<void> {
    const next = new pg.Client({ ...config, keepAlive: true });
    client = next;
    // An error ends the connection, and the end is what is acted on.
    next.on("error", () => {});
    next.on("notification", ({ channel: from, payload = "" }) => {
      const space = payload.indexOf(" ");
      if (from === channel) topics.emit(payload.slice(0, space), payload.slice(space + 1));
    });
    await next.connect();
    await next.query(`listen ${channel}`);
    next.once("end", reconnectSoon);
  }

  function reconnectSoon(): void {
    if (closed) return;
    retry = setTimeout(() => connect().then(announceGap, reconnectSoon), reconnectMs);
  }

  function announceGap(): void {
    for (const topic of topics.eventNames()) topics.emit(topic, null);
  }

  await connect();
  return {
    on(topic, listener) {
      topics.on(topic, listener);
      return () => void topics.off(topic, listener);
    },
    async close() {
      closed = true;
      clearTimeout(retry);
      await client.end();
    },
  };
}
