import { type Client, graphql, type ScorecardSummary } from "@scorecast/client";
import type { Block } from "../report/blocks.ts";
import { combinedReport, scorecardReport } from "../report/scorecard-report.ts";
import type { Session } from "../session.ts";
import { print } from "../terminal/output.ts";
import { type Labelled, type ReportFlags, writeReportFiles } from "./report-files.ts";

const FailedCases = graphql(`
  query FailedCases($id: ID!) {
    scorecard(id: $id) {
      results(first: 5, filter: { verdict: FAIL }) {
        nodes { caseId trial expectedPreview outputPreview scores { metric pass reason } }
      }
    }
  }
`);

/** Prints scorecards, and writes the files that the flags ask for. */
export async function present(
  session: Session,
  entries: Labelled[],
  flags: ReportFlags,
  more: Block[] = [],
) {
  const client: Client = session.client;
  const single = entries.find(({ label }) => !label)?.scorecard;
  const showsFailures = single?.verdicts.fail && (!flags.json || flags.markdown);
  const failed = showsFailures ? await client.request(FailedCases, { id: single.id }) : undefined;
  const report = single
    ? [...scorecardReport(single, failed?.scorecard?.results.nodes), ...more]
    : combinedReport(entries);
  print(flags, single ?? entries.map(({ scorecard }) => scorecard), report);
  await writeReportFiles(session, entries, report, flags);
}

/** One scorecard, with its first failed cases. */
export async function reportOf(client: Client, scorecard: ScorecardSummary) {
  const failed = await client.request(FailedCases, { id: scorecard.id });
  return scorecardReport(scorecard, failed.scorecard?.results.nodes);
}
