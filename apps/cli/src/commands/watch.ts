import { follow } from "../run/follow.ts";
import { checkReportFiles, type ReportFlags } from "../run/report-files.ts";
import { withSession } from "../session.ts";
import { interruption } from "../terminal/interruption.ts";

export async function watch(given: string, flags: ReportFlags): Promise<void> {
  await checkReportFiles(flags);
  await withSession(async (session) => {
    // For a wrong id, this fails before a link is printed.
    const { id } = await session.client.scorecard(given);
    await follow(session, [{ id, label: "" }], flags, interruption());
  });
}
