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

/**
 * One listening connection for the whole process. It is listening by the time this resolves.
 * A connection that a firewall or a failover dropped looks just like a quiet one, so every
 * `checkMs` it is asked something, and it is replaced if it takes that long to answer.
 */
export async function listen(config: pg.ClientConfig, checkMs = 5000): Promise<Notifications> {
  const topics = new EventEmitter().setMaxListeners(0);
  let client: pg.Client;
  let timer: NodeJS.Timeout | undefined;
  let closed = false;
  const drop = (which: pg.Client) => void which.connection.stream.destroy();

  async function connect(timeoutMs = 0): Promise<void> {
    const next = new pg.Client({ ...config, keepAlive: true });
    client = next;
    // An error ends the connection, and the end is what is acted on.
    next.on("error", () => {});
    next.on("notification", ({ channel: from, payload = "" }) => {
      const space = payload.indexOf(" ");
      if (from === channel) topics.emit(payload.slice(0, space), payload.slice(space + 1));
    });
    if (timeoutMs) later(() => drop(next), timeoutMs);
    try {
      await next.connect();
      await next.query(`listen ${channel}`);
    } catch (error) {
      drop(next);
      throw error;
    }
    next.once("end", reconnectSoon);
    checkSoon();
  }

  /** At any time one thing is due: a check, a time-out or a new connection. */
  function later(step: () => void, ms: number): void {
    if (closed) return;
    clearTimeout(timer);
    timer = setTimeout(step, ms);
  }

  function checkSoon(): void {
    later(() => {
      const asked = client;
      later(() => drop(asked), checkMs);
      asked.query("select").then(checkSoon, () => drop(asked));
    }, checkMs);
  }

  function reconnectSoon(): void {
    later(() => connect(3 * checkMs).then(announceGap, reconnectSoon), reconnectMs);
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
      later(() => drop(client), checkMs);
      closed = true;
      await client.end();
      clearTimeout(timer);
    },
  };
}
