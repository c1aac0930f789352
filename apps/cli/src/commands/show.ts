import { present } from "../run/present.ts";
import { checkReportFiles, type ReportFlags } from "../run/report-files.ts";
import { withSession } from "../session.ts";

export async function show(id: string, flags: ReportFlags): Promise<void> {
  await checkReportFiles(flags);
  await withSession(async (session) =>
    present(session, [{ label: "", scorecard: await session.client.scorecard(id) }], flags),
  );
}
