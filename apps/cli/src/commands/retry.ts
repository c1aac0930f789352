import { unwrap } from "@scorecast/client";
import { Retry } from "@scorecast/client/operations/scorecards";
import { followStarted } from "../run/follow-started.ts";
import { checkReportFiles, type ReportFlags } from "../run/report-files.ts";
import { withSession } from "../session.ts";

export async function retry(id: string, flags: ReportFlags & { budgetUsd?: number }) {
  await checkReportFiles(flags);
  await withSession(
    (session) =>
      followStarted(session, flags, async () => {
        const answer = await session.client.request(Retry, { id, budgetUsd: flags.budgetUsd });
        return unwrap(answer.result, "ScorecardStarted");
      }),
    { works: true },
  );
}
