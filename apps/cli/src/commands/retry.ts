import { graphql, ProblemFields, unwrap } from "@scorecast/client";
import { followStarted, Started } from "../run/follow-started.ts";
import { checkReportFiles, type ReportFlags } from "../run/report-files.ts";
import { withSession } from "../session.ts";

const Retry = graphql(
  `mutation Retry($id: ID!, $budgetUsd: Float) {
    scorecardRetry(id: $id, budgetUsd: $budgetUsd) { __typename ...Started ...ProblemFields }
  }`,
  [Started, ProblemFields],
);

export async function retry(id: string, flags: ReportFlags & { budgetUsd?: number }) {
  await checkReportFiles(flags);
  await withSession(
    (session) =>
      followStarted(session, flags, async () => {
        const answer = await session.client.request(Retry, { id, budgetUsd: flags.budgetUsd });
        return unwrap(answer.scorecardRetry, "ScorecardStarted");
      }),
    { works: true },
  );
}
