import { setTimeout } from "node:timers/promises";
import { EntryNotFound, hasEnded } from "@scorecast/core";
import {
  findScorecard,
  resultsBetween,
  retryWhileTransient,
  type ScorecardKey,
  type ScorecardRow,
} from "@scorecast/store";
import { ChangeCounter } from "../change-counter.ts";
import type { Engine } from "../engine.ts";
import { changeTopic } from "../scorecards/change-run.ts";
import { type CaseResult, resultsOf } from "../scorecards/results.ts";

export interface ScorecardUpdate {
  cursor: number;
  scorecard: ScorecardRow;
  final: boolean;
  /** Read at most once, and not at all for subscribers who only follow the totals. */
  results(): Promise<CaseResult[]>;
  /** How many changes it covers. It has at most as many results. */
  span: number;
  /** An update of the first `span` changes, and one of the rest if there are more. */
  split(span: number): [first: ScorecardUpdate, rest?: ScorecardUpdate];
}

const batchMs = 50;
/** Each number belongs to one result at most, so this bounds the size of an update. */
const maxSpan = 500;
const maxSharedUpdates = 8;

export function unreadable(id: string): EntryNotFound {
  return new EntryNotFound(`The scorecard ${id} can no longer be read.`);
}

/** This server's one reader of a scorecard, shared by all its subscribers. */
export class ScorecardReader {
  subscribers = 0;
  /** Null for good once it was deleted, or cannot be read. */
  head: ScorecardRow | null;
  readonly advanced = new ChangeCounter();
  readonly #changed = new ChangeCounter();
  readonly #closed = new AbortController();
  readonly #updates = new Map<number, ScorecardUpdate>();
  readonly #engine: Engine;
  readonly #unlisten: () => void;

  constructor(engine: Engine, scorecard: ScorecardRow) {
    this.#engine = engine;
    this.head = scorecard;
    const subject = `${scorecard.workspaceId} ${scorecard.id}`;
    this.#unlisten = engine.db.notifications.on(changeTopic, (changed) => {
      if (changed === null || changed === subject) this.#changed.increment();
    });
    this.#follow(scorecard).catch((error: unknown) => {
      if (!this.#closed.signal.aborted) engine.config.log.error({ err: error }, "A feed stopped");
      this.offer(null);
    });
  }

  /** Takes a state that was read from the database, if it is news. */
  offer(scorecard: ScorecardRow | null): void {
    if (!this.head || (scorecard && scorecard.seq <= this.head.seq)) return;
    this.head = scorecard;
    this.#updates.clear();
    this.advanced.increment();
  }

  /** Subscribers at the same cursor get the same object, so the server can answer them as one. */
  updateAfter(after: number, head: ScorecardRow): ScorecardUpdate {
    const shared = this.#updates.get(after);
    if (shared) return shared;

    const update = this.#updateBetween(after, Math.min(head.seq, after + maxSpan), head);
    if (this.#updates.size === maxSharedUpdates) this.#updates.clear();
    this.#updates.set(after, update);
    return update;
  }

  #updateBetween(after: number, cursor: number, head: ScorecardRow): ScorecardUpdate {
    const { db } = this.#engine;
    async function read() {
      const rows = await resultsBetween(db, head, after, cursor);
      // A deletion must not pass for a stretch in which no result changed.
      if (rows.length === 0 && !(await findScorecard(db, head.workspaceId, head.id)))
        throw unreadable(head.id);
      return rows;
    }
    let results: Promise<CaseResult[]> | undefined;
    const update: ScorecardUpdate = {
      cursor,
      scorecard: head,
      final: hasEnded(head) && cursor === head.seq,
      results: () => {
        results ??= retryWhileTransient(this.#closed.signal, read).then((rows) =>
          resultsOf(head, rows),
        );
        return results;
      },
      span: cursor - after,
      split: (span) =>
        span >= update.span
          ? [update]
          : [
              this.#updateBetween(after, after + span, head),
              this.#updateBetween(after + span, cursor, head),
            ],
    };
    return update;
  }

  close(): void {
    this.#unlisten();
    this.#closed.abort();
  }

  /** It is listening before its first read, so no change can fall between the two. */
  async #follow({ workspaceId, id }: ScorecardKey): Promise<void> {
    const { signal } = this.#closed;
    while (!signal.aborted) {
      const seen = this.#changed.count;
      const pause = setTimeout(batchMs);
      this.offer(
        await retryWhileTransient(signal, () => findScorecard(this.#engine.db, workspaceId, id)),
      );
      await pause;
      await this.#changed.waitPast(seen, signal);
    }
  }
}
