import type { Client, RunProgress, ScorecardSummary } from "@scorecast/client";
import { isRetryable, limits } from "@scorecast/core";
import { exitCodeOf } from "../exit-codes.ts";
import { type Session, signInLink } from "../session.ts";
import { note } from "../terminal/output.ts";
import { startProgress } from "../terminal/progress.ts";
import { present } from "./present.ts";
import type { ReportFlags } from "./report-files.ts";

export interface Followed {
  id: string;
  /** Empty unless it is one of a list. */
  label: string;
}

/** About a minute and a half: enough for a server's restart, and no hang for a CI job. */
const maxAttempts = 30;

export async function printLinks(session: Session, runs: Followed[]): Promise<void> {
  for (const { id, label } of runs)
    note(`${label || "Scorecard"}: ${await signInLink(session, `/scorecard?id=${id}`)}`);
  if (runs.length > 1) await printGridLink(session, runs);
}

export async function printGridLink(session: Session, runs: Followed[]): Promise<void> {
  const ids = runs.slice(0, limits.gridColumns).map(({ id }) => id);
  const some = ids.length < runs.length ? ` (the first ${ids.length})` : "";
  note(`Side by side${some}: ${await signInLink(session, `/grid?ids=${ids}`)}`);
}

function waitsFor({ status, statusReason }: RunProgress): string | null {
  return status === "QUEUED" || status === "RUNNING" ? statusReason : null;
}

/** Shows progress until every run has ended or paused, or `signal` aborts. */
export async function waitFor(client: Client, runs: Followed[], signal: AbortSignal) {
  const bar = startProgress();
  const latest = new Map<string, RunProgress>();
  const sum = (field: "settled" | "total") =>
    [...latest.values()].reduce((total, { progress }) => total + progress[field], 0);

  function onProgress(id: string, now: RunProgress): void {
    const reason = waitsFor(now);
    const isNews = ![...latest.values()].some((run) => waitsFor(run) === reason);
    if (reason && isNews) note(reason);
    latest.set(id, now);
    if (latest.size < runs.length) return;
    const all = [...latest.values()];
    bar.show(sum("settled"), sum("total"), {
      waiting: all.map(waitsFor).find(Boolean),
      mayStop: all.some(({ stopping }) => stopping?.stopEarly),
    });
  }

  const wait = ({ id }: Followed) =>
    client.wait(id, {
      signal,
      maxAttempts,
      onProgress: (now) => onProgress(id, now),
      onConnection: (state) => state === "reconnecting" && note("Lost the connection. Retrying…"),
    });
  await Promise.all(runs.map(wait)).finally(bar.end);
}

function nextSteps({ id, status, causes }: ScorecardSummary): string[] {
  if (status === "PAUSED") return [`Paused. To go on: scorecast resume ${id}`];
  if (status === "QUEUED" || status === "RUNNING")
    return [`It goes on without this command: scorecast watch ${id}, or scorecast cancel ${id}`];
  return causes.some(isRetryable)
    ? [`To try the unmeasured scores again: scorecast retry ${id}`]
    : [];
}

/** Prints and writes the results, says what can be done next, and sets the exit code. */
export async function conclude(session: Session, runs: Followed[], flags: ReportFlags) {
  const { client } = session;
  const entries = await Promise.all(
    runs.map(async ({ id, label }) => ({ label, scorecard: await client.scorecard(id) })),
  );
  const scorecards = entries.map(({ scorecard }) => scorecard);
  await present(session, entries, flags);
  process.exitCode = exitCodeOf(scorecards);

  const [first, second] = runs;
  const steps = scorecards.flatMap(nextSteps);
  if (first && second)
    steps.push(`Is the difference real? scorecast compare ${first.id} ${second.id}`);
  const web = session.local ? ", or in the browser: scorecast serve" : "";
  note(["", ...steps, `To see it again: scorecast show ${first?.id}${web}`].join("\n"));
}

/** The whole way from started scorecards to the exit code. */
export async function follow(
  session: Session,
  runs: Followed[],
  flags: ReportFlags,
  signal: AbortSignal,
): Promise<void> {
  await printLinks(session, runs);
  await waitFor(session.client, runs, signal);
  // This leaves the runs of this process paused, with all that they had finished stored.
  if (signal.aborted) await session.stopWorker();
  await conclude(session, runs, flags);
}
