/** Where a worker stands with one scorecard. Calls start only while it is `running`. */
export type LiveState = keyof typeof moves;

export type LiveEvent =
  /** What the worker last read of the scorecard. */
  | "sawRunning"
  | "sawPaused"
  | "sawEnded"
  /** This worker asks for a pause, and its request is committed. */
  | "pause"
  | "pauseStored"
  /** The worker is shutting down. */
  | "drain"
  /** Its time to drain is up, or it met a fault. */
  | "abort"
  /** A commit failed, and will not be tried again. */
  | "loseCommit";

const ends = { sawEnded: "ended", loseCommit: "lostCommit" } as const;
const exits = { ...ends, drain: "draining", abort: "aborted" } as const;

/** An event that a state does not list leaves it as it is. */
const moves = {
  /** Not read yet, or paused in the database. */
  idle: { ...exits, sawRunning: "running", pause: "pausing" },
  running: { ...exits, sawPaused: "idle", pause: "pausing" },
  /** The database still says "running" until the request is committed, so reads do not count. */
  pausing: { ...exits, pauseStored: "idle" },
  /** Calls in flight finish, and jobs hand the rest of their cases back. */
  draining: exits,
  /** Calls in flight are given up too. */
  aborted: ends,
  /** Nothing more is stored. Its jobs fail, and the queue hands them out again. */
  lostCommit: {},
  /** The scorecard takes no more results, so jobs have nothing to hand back. */
  ended: {},
} as const;

export function abortsCalls(state: LiveState): boolean {
  return state === "aborted" || state === "lostCommit" || state === "ended";
}

export function nextState(state: LiveState, event: LiveEvent): LiveState {
  const from: Partial<Record<LiveEvent, LiveState>> = moves[state];
  return from[event] ?? state;
}
