import { randomBytes } from "node:crypto";
import type { JobEnd, RecordedOutput } from "@scorecast/core";
import type { DetailRow, ResultRow } from "@scorecast/store";
import { noUsage } from "../scorecards/usage.ts";

export interface JobWrites {
  /** By ordinal: only a result's latest state is written. */
  results: Map<number, ResultRow>;
  observations: RecordedOutput[];
  details: DetailRow[];
  end?: JobEnd;
}

/** What one scorecard's next commit will store. */
export class Batch {
  readonly id = randomBytes(6).toString("base64url");
  /** By ticket, because the commit drops what a job wrote after it lost its ticket. */
  readonly jobs = new Map<number, JobWrites>();
  readonly replies = new Map<string, string>();
  readonly usage = noUsage();
  pause: string | undefined;
  /** What this worker's calls are waiting for. */
  waiting: string | undefined;

  of(ticket: number): JobWrites {
    let writes = this.jobs.get(ticket);
    if (!writes) {
      writes = { results: new Map(), observations: [], details: [] };
      this.jobs.set(ticket, writes);
    }
    return writes;
  }

  get size(): number {
    let results = 0;
    for (const writes of this.jobs.values()) results += writes.results.size;
    return results;
  }
}
