import type { ResultOf } from "@scorecast/client";
import type { Started } from "@scorecast/client/operations/scorecards";
import type { Session } from "../session.ts";
import { interruption } from "../terminal/interruption.ts";
import { warn } from "../terminal/output.ts";
import { follow } from "./follow.ts";
import type { ReportFlags } from "./report-files.ts";

/** Starts one scorecard, gives it a worker, and follows it to its end. */
export async function followStarted(
  session: Session,
  flags: ReportFlags,
  start: () => Promise<ResultOf<typeof Started>>,
): Promise<void> {
  const signal = interruption();
  const { scorecard, warnings } = await start();
  warn(warnings);
  await session.addWorker(scorecard.plan.concurrency);
  await follow(session, [{ id: scorecard.id, label: "" }], flags, signal);
}
