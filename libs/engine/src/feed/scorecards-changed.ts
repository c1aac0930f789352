import { setTimeout } from "node:timers/promises";
import { hasEnded, limits } from "@scorecast/core";
import {
  findScorecards,
  pageScorecards,
  retryWhileTransient,
  type ScorecardRow,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import { ChangeCounter } from "../change-counter.ts";
import { closable } from "../closable.ts";
import type { Engine } from "../engine.ts";
import { changeTopic } from "../scorecards/change-run.ts";

const batchMs = 250;

/** The workspace's unfinished scorecards, then each one that starts or changes. */
export function scorecardsChanged(
  engine: Engine,
  actor: Actor,
): AsyncIterableIterator<ScorecardRow[]> {
  requireRole(actor, "viewer");
  const { db } = engine;
  const { workspaceId } = actor;
  const page = { limit: limits.pageRows };

  return closable(async function* (closed) {
    const changes = new ChangeCounter();
    const changed = new Set<string>();
    const unfinished = new Set<string>();
    let missedSome = false;
    const unlisten = db.notifications.on(changeTopic, (subject) => {
      if (subject !== null && !subject.startsWith(`${workspaceId} `)) return;
      if (subject === null || changed.size === limits.pageRows) missedSome = true;
      else changed.add(subject.slice(workspaceId.length + 1));
      changes.increment();
    });

    async function readChanged(): Promise<ScorecardRow[]> {
      const ids = [...changed];
      changed.clear();
      if (missedSome) {
        missedSome = false;
        const newest = await retryWhileTransient(closed, () =>
          pageScorecards(db, workspaceId, {}, page),
        );
        ids.push(...unfinished, ...newest.map(({ id }) => id));
      }
      return retryWhileTransient(closed, () => findScorecards(db, workspaceId, ids));
    }

    try {
      let seen = changes.count;
      let rows = await pageScorecards(
        db,
        workspaceId,
        { status: ["QUEUED", "RUNNING", "PAUSED"] },
        page,
      );
      for (let first = true; ; first = false) {
        for (const row of rows) unfinished[hasEnded(row) ? "delete" : "add"](row.id);
        if (first || rows.length > 0) yield rows;
        await setTimeout(batchMs);
        await changes.waitPast(seen, closed);
        if (closed.aborted) return;
        seen = changes.count;
        rows = await readChanged();
      }
    } finally {
      unlisten();
    }
  });
}
