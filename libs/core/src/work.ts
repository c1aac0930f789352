/** Trials from `from` up to, but not including, `to`, counted in the order in which they run. */
export interface Range {
  from: number;
  to: number;
  /** Set when their next step belongs on another runtime than the run's own. */
  runtime?: string | undefined;
  /** How often a worker died on them. */
  strikes?: number | undefined;
  /** On a suspect's ticket: its turn has come, so a crash from now on counts against it. */
  started?: boolean | undefined;
  /** Only those of them for which an open scorecard got no output. */
  withoutOutput?: boolean | undefined;
}

/** A scorecard's share of the queue. Each unsettled case belongs to exactly one range. */
export interface Work {
  unclaimed: Range[];
  /** One for each live job. A job whose ticket is gone runs nothing and stores nothing. */
  tickets: Record<string, Range>;
  nextTicket: number;
  /** The ids of those who have sent outputs to an open run. */
  senders?: string[];
  /** How many cases fill a job's slice of time, going by the last job. */
  pace: number;
  /** Of a run that may stop early: no ticket reaches past this yet. */
  until?: number | undefined;
  /** Why the run will pause, once the jobs in flight have ended. */
  pausing?: string | undefined;
  /** What its calls are waiting for: a provider's rate limit, or the end of its outage. */
  waiting?: string | undefined;
  /** What they wait for is an outage, so one job is enough. */
  inOutage?: boolean | undefined;
  /** The ids of the last few commits, newest first. */
  commits?: string[] | undefined;
}

export interface JobEnd {
  ticket: number;
  /** What the job hands back. */
  rest: Range[];
  cases: number;
  durationMs: number;
}

/** A job starts no new case after this long. A shared worker's slot idles between jobs. */
export const jobSliceMs = 3000;
/** A case that was in flight in this many crashes settles as an error. */
export const maxStrikes = 5;
const suspectStrikes = 3;
/** A run's only worker holds this many: one that runs, and one that is read and ready. */
export const jobsPerSlot = 2;
const maxRange = 200;
/** A sole worker has all its jobs' cases and prompts in memory, so this bounds its heap. */
const maxHeld = 3072;

export function newWork(unclaimed: Range[]): Work {
  return { unclaimed, tickets: {}, nextTicket: 1, pace: 1 };
}

/** False for a commit that has landed before: its worker never heard so, and sent it again. */
export function noteCommit(work: Work, id: string): boolean {
  if (work.commits?.includes(id)) return false;
  work.commits = [id, ...(work.commits ?? []).slice(0, 31)];
  return true;
}

export function liveJobs(work: Work): number {
  return Object.keys(work.tickets).length;
}

/** Adds ranges to the unclaimed ones, which stay in order and joined where they touch. */
export function release(work: Work, ranges: readonly Range[]): void {
  const added = ranges.filter(({ from, to }) => from < to);
  if (added.length === 0) return;
  const joined: Range[] = [];
  for (const range of [...work.unclaimed, ...added].sort((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (
      last?.to === range.from &&
      last.runtime === range.runtime &&
      last.strikes === range.strikes &&
      last.withoutOutput === range.withoutOutput
    ) {
      last.to = range.to;
    } else {
      joined.push({ ...range });
    }
  }
  work.unclaimed = joined;
}

export function endJob(work: Work, { ticket, rest, cases, durationMs }: JobEnd): void {
  if (!work.tickets[ticket]) return;
  delete work.tickets[ticket];
  release(work, rest);
  if (cases > 0) work.pace = Math.floor((cases * jobSliceMs) / Math.max(1, durationMs));
}

/**
 * A crash strikes every case that the worker held. One that was there for several is a suspect: it
 * runs apart from the others, so that only the case at fault uses up its strikes.
 */
export function isSuspect({ strikes = 0 }: Range): boolean {
  return strikes >= suspectStrikes && strikes < maxStrikes;
}

/** What becomes of a ticket's range when its worker has died. */
export function afterCrash({ started, ...range }: Range): Range {
  return isSuspect(range) && !started ? range : { ...range, strikes: (range.strikes ?? 0) + 1 };
}

/** Takes every ticket back, when the process that held them has left or `crashed`. */
export function reclaim(work: Work, crashed = false): void {
  const held = Object.values(work.tickets);
  release(work, held.map(crashed ? afterCrash : ({ started: _, ...range }) => range));
  work.tickets = {};
}

/**
 * Issues tickets until `window` jobs are live. Returns the new ones, to be enqueued.
 * A run's `soleWorker` keeps to the concurrency itself, so it gets jobs ahead of their turn.
 */
export function topUp(
  work: Work,
  window: number,
  soleWorker = false,
): { ticket: number; range: Range }[] {
  const depth = soleWorker ? jobsPerSlot : 1;
  const { until = Number.POSITIVE_INFINITY } = work;
  const unclaimed = work.unclaimed.reduce(
    (sum, { from, to }) => sum + Math.max(0, Math.min(to, until) - from),
    0,
  );
  const share = Math.ceil(unclaimed / (window * depth));
  const held = soleWorker ? Math.floor(maxHeld / (window * depth)) : maxRange;
  const size = Math.max(1, Math.min(work.pace, maxRange, held, share));
  let shared = Object.values(work.tickets).some(({ runtime }) => runtime);
  let suspectIsOut = Object.values(work.tickets).some(isSuspect);
  const issued = [];
  for (let live = liveJobs(work); live < window * depth; live++) {
    const next = work.unclaimed[0];
    shared ||= Boolean(next?.runtime);
    if (!next || next.from >= until || (shared && live >= window)) break;
    // A suspect is its run's only job, and after any crash a job is one case.
    if (suspectIsOut || (isSuspect(next) && live > 0)) break;
    suspectIsOut = isSuspect(next);
    const range = { ...next, to: Math.min(next.to, until, next.from + (next.strikes ? 1 : size)) };
    next.from = range.to;
    if (next.from === next.to) work.unclaimed.shift();
    const ticket = work.nextTicket++;
    work.tickets[ticket] = range;
    issued.push({ ticket, range });
  }
  return issued;
}

export interface Demand {
  /** Of all live workers. */
  slots: number;
  /** The workspace's active runs, and their concurrency added up. */
  runs: number;
  concurrency: number;
}

/**
 * How many jobs a run may have live. The queue is first in, first out, so holding each workspace
 * to a small multiple of the slots keeps one huge run, or many runs, from crowding others out.
 */
export function fairWindow(concurrency: number, demand: Demand): number {
  if (demand.slots === 0 || demand.runs === 0) return concurrency;
  const share = Math.max(1 / demand.runs, concurrency / demand.concurrency);
  return Math.min(concurrency, Math.ceil(2 * demand.slots * share));
}
