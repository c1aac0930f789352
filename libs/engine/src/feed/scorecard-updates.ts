import { InvalidSpec } from "@scorecast/core";
import type { ScorecardRow } from "@scorecast/store";
import type { Actor } from "../access/actor.ts";
import { closable } from "../closable.ts";
import type { Engine } from "../engine.ts";
import { requireScorecard } from "../scorecards/queries.ts";
import { ScorecardReader, type ScorecardUpdate, unreadable } from "./scorecard-reader.ts";

const readersByEngine = new WeakMap<Engine, Map<string, ScorecardReader>>();

/**
 * Everything after the cursor, then each change as it comes. A subscriber holds nothing but its
 * cursor, so one that is slow or stalled costs no memory.
 */
export async function scorecardUpdates(
  engine: Engine,
  actor: Actor,
  id: string,
  after?: string | null,
): Promise<AsyncIterableIterator<ScorecardUpdate>> {
  const scorecard = await requireScorecard(engine, actor, id);
  if (after != null && !(/^\d{1,10}$/.test(after) && Number(after) <= scorecard.seq)) {
    throw InvalidSpec.at(
      "after",
      "This is no cursor of this scorecard. Pass one that it gave, or none.",
    );
  }

  return closable(async function* (closed) {
    const { reader, leave } = join(engine, scorecard);
    try {
      let cursor = Number(after ?? 0);
      for (let first = true; !closed.aborted; first = false) {
        const { head } = reader;
        if (!head) throw unreadable(id);
        if (!first && head.seq === cursor) {
          await reader.advanced.waitPast(reader.advanced.count, closed);
          continue;
        }
        const update = reader.updateAfter(cursor, head);
        yield update;
        if (update.final) return;
        cursor = update.cursor;
      }
    } finally {
      leave();
    }
  });
}

function join(engine: Engine, scorecard: ScorecardRow) {
  const readers = readersByEngine.get(engine) ?? new Map<string, ScorecardReader>();
  readersByEngine.set(engine, readers);
  const known = readers.get(scorecard.id);
  const reader = known?.head ? known : new ScorecardReader(engine, scorecard);
  readers.set(scorecard.id, reader);
  reader.offer(scorecard);
  reader.subscribers += 1;

  function leave(): void {
    reader.subscribers -= 1;
    if (reader.subscribers > 0) return;
    if (readers.get(scorecard.id) === reader) readers.delete(scorecard.id);
    reader.close();
  }
  return { reader, leave };
}
