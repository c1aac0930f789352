import { findScorecard, retryWhileTransient } from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import { ChangeCounter } from "../change-counter.ts";
import { closable } from "../closable.ts";
import type { Engine } from "../engine.ts";
import { changeTopic } from "../scorecards/change-run.ts";

/** Gives the id once the workspace has no such scorecard, and ends. */
export function scorecardDeleted(
  { db }: Engine,
  actor: Actor,
  id: string,
): AsyncIterableIterator<string> {
  requireRole(actor, "viewer");
  const { workspaceId } = actor;
  return closable(async function* (closed) {
    const changes = new ChangeCounter();
    const unlisten = db.notifications.on(changeTopic, (subject) => {
      if (subject === null || subject === `${workspaceId} ${id}`) changes.increment();
    });
    try {
      while (!closed.aborted) {
        const seen = changes.count;
        if (!(await retryWhileTransient(closed, () => findScorecard(db, workspaceId, id))))
          return yield id;
        await changes.waitPast(seen, closed);
      }
    } finally {
      unlisten();
    }
  });
}
