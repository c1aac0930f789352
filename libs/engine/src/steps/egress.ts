import { hash, randomBytes } from "node:crypto";
import { type Egress, EntryNotFound, NotMeasured } from "@scorecast/core";
import {
  closeEgressSlot,
  fillEgressSlot,
  notify,
  openEgressSlot,
  readEgressSlot,
} from "@scorecast/store";
import { ChangeCounter } from "../change-counter.ts";
import type { Engine } from "../engine.ts";

const topic = "egress";

/** One-time URLs. The observation passes through Postgres, as any server may be the one to get it. */
export function egressOf(engine: Engine, workspaceId: string): Egress {
  return {
    async open() {
      const base = engine.config.publicUrl();
      if (base === null) {
        throw new NotMeasured(
          "HARNESS_FAILED",
          "The egress delivery needs the server's address. Set SCORECAST_PUBLIC_URL for this worker.",
        );
      }
      const token = randomBytes(24).toString("base64url");
      const tokenHash = hash("sha256", token);
      await openEgressSlot(engine.db, workspaceId, tokenHash);

      const delivered = new ChangeCounter();
      const unlisten = engine.db.notifications.on(topic, (subject) => {
        if (subject === null || subject === tokenHash) delivered.increment();
      });
      return {
        url: `${base}/api/egress/${token}`,
        async take(signal) {
          for (;;) {
            const seen = delivered.count;
            const body = await readEgressSlot(engine.db, workspaceId, tokenHash);
            if (body !== undefined) return body;
            await delivered.waitPast(seen, signal);
            signal.throwIfAborted();
          }
        },
        async close() {
          unlisten();
          await closeEgressSlot(engine.db, workspaceId, tokenHash);
        },
      };
    },
  };
}

export async function deliverObservation(
  engine: Engine,
  token: string,
  body: unknown,
): Promise<void> {
  const tokenHash = hash("sha256", token);
  await engine.db.transaction(async (tx) => {
    if (!(await fillEgressSlot(tx, tokenHash, body))) {
      throw new EntryNotFound("This URL is unknown, was already used, or its case has ended.");
    }
    await notify(tx, topic, tokenHash);
  });
}
