import { randomBytes } from "node:crypto";
import { type JobEnd, longestReply, type RecordedOutput, shortenMiddle } from "@scorecast/core";
import type { DetailRow, ResultRow } from "@scorecast/store";
import { noUsage } from "../scorecards/usage.ts";

export interface JobWrites {
  /** By ordinal: only a result's latest state is written. */
  results: Map<number, ResultRow>;
  observations: RecordedOutput[];
  details: DetailRow[];
  /** A suspect is about to run. */
  started?: boolean;
  end?: JobEnd;
}

/** What one scorecard's next commit will store. */
export class Batch {
  readonly id = randomBytes(6).toString("base64url");
  /** By ticket, because the commit drops what a job wrote after it lost its ticket. */
  readonly jobs = new Map<number, JobWrites>();
  readonly replies = new Map<string, string>();
  readonly usage = noUsage();
  /** Roughly: the length of all its texts. */
  bytes = 0;
  /** The run's end aborted calls before they were answered. */
  cutOff = false;
  pause: string | undefined;
  /** What this worker's calls are waiting for. */
  waiting: string | undefined;
  inOutage = false;

  of(ticket: number): JobWrites {
    let writes = this.jobs.get(ticket);
    if (!writes) {
      writes = { results: new Map(), observations: [], details: [] };
      this.jobs.set(ticket, writes);
    }
    return writes;
  }

  addResult(ticket: number, result: ResultRow): void {
    this.of(ticket).results.set(result.ordinal, this.#counted(result));
  }

  addObservation(ticket: number, output: RecordedOutput): void {
    this.of(ticket).observations.push(this.#counted(output));
  }

  addDetail(ticket: number, row: DetailRow): void {
    const { raw } = row.detail;
    const detail = { ...row.detail, raw: raw && shortenMiddle(raw, longestReply) };
    this.of(ticket).details.push(this.#counted({ ...row, detail }));
  }

  /** A job looks up all its cases' replies at once, so a runaway one is not cached. */
  addReply(key: string, reply: string): void {
    if (reply.length <= longestReply) this.replies.set(key, this.#counted(reply));
  }

  #counted<T>(value: T): T {
    if (typeof value === "string") this.bytes += value.length;
    else if (typeof value === "object" && value !== null)
      for (const part of Object.values(value)) this.#counted(part);
    else this.bytes += 8;
    return value;
  }

  get size(): number {
    let results = 0;
    for (const writes of this.jobs.values()) results += writes.results.size;
    return results;
  }
}
