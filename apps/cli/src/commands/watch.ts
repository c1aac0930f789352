import { unwrap } from "@scorecast/client";
import { Resume } from "@scorecast/client/operations/scorecards";
import { correctionsReport } from "../report/correction-report.ts";
import { follow } from "../run/follow.ts";
import { present } from "../run/present.ts";
import { checkReportFiles, type ReportFlags } from "../run/report-files.ts";
import { withSession } from "../session.ts";
import { interruption } from "../terminal/interruption.ts";
import { note } from "../terminal/output.ts";

export async function watch(given: string, flags: ReportFlags): Promise<void> {
  await checkReportFiles(flags);
  await withSession(async (session) => {
    // For a wrong id, this fails before a link is printed.
    const { id } = await session.client.scorecard(given);
    await follow(session, [{ id, label: "" }], flags, interruption());
  });
}

export async function show(id: string, flags: ReportFlags): Promise<void> {
  await checkReportFiles(flags);
  await withSession(async (session) => {
    const scorecard = await session.client.scorecard(id);
    const corrected = await correctionsReport(session.client, scorecard.id);
    await present(session, [{ label: "", scorecard }], flags, corrected);
  });
}

export async function resume(
  given: string,
  flags: ReportFlags & { budgetUsd?: number; budget?: boolean },
) {
  await checkReportFiles(flags);
  await withSession(
    async (session) => {
      const { id, status, plan, open } = await session.client.scorecard(given);
      const signal = interruption();
      // A script that resumes until it succeeds may find the run already complete.
      if (status !== "COMPLETED") {
        const request = { id, budgetUsd: flags.budgetUsd, noBudget: flags.budget === false };
        unwrap((await session.client.request(Resume, request)).result, "Scorecard");
        await session.addWorker(plan.concurrency);
      }
      if (open)
        note(
          `It waits for more outputs. If evaluate() started it, call that with resume: "${id}".`,
        );
      await follow(session, [{ id, label: "" }], flags, signal);
    },
    { works: true },
  );
}
