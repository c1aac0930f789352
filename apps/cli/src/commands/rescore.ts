import { type ResultOf, unwrap } from "@scorecast/client";
import { Rescore, Retry, type Started } from "@scorecast/client/operations/scorecards";
import { againstInput } from "../run/against-input.ts";
import { follow } from "../run/follow.ts";
import { type BaselineFlags, gateInput } from "../run/gate-input.ts";
import { gradingOf, type RunOverrides } from "../run/plan-runs.ts";
import { checkReportFiles, type ReportFlags } from "../run/report-files.ts";
import { evalFileSource, located } from "../run/source.ts";
import { type Session, withSession } from "../session.ts";
import { interruption } from "../terminal/interruption.ts";
import { warn } from "../terminal/output.ts";

export async function rescore(
  id: string,
  path: string,
  flags: ReportFlags & BaselineFlags & RunOverrides,
): Promise<void> {
  const source = await evalFileSource(path);
  // The cases and outputs are the scorecard's, so the file's datasets play no part.
  const { models, rubrics, harnesses, judges, run } = source.spec;
  const input = {
    id,
    bundle: { models, rubrics, harnesses, judges },
    metadata: run?.metadata,
    ...gradingOf(source, flags),
    ...(await gateInput(source, flags)),
  };
  await checkReportFiles(flags, [path]);
  await withSession(
    async (session) => {
      const { client } = session;
      // A wrong id is no fault of the file, and must not be given a line in it.
      await client.scorecard(id);
      const against = await againstInput(client, source);
      await followStarted(session, flags, () =>
        located(source, async () =>
          unwrap(
            (await client.request(Rescore, { input: { ...input, against } })).result,
            "ScorecardStarted",
          ),
        ),
      );
    },
    { works: true },
  );
}

export async function retry(
  id: string,
  flags: ReportFlags & { budgetUsd?: number; budget?: boolean },
) {
  await checkReportFiles(flags);
  await withSession(
    (session) =>
      followStarted(session, flags, async () => {
        const answer = await session.client.request(Retry, {
          id,
          budgetUsd: flags.budgetUsd,
          noBudget: flags.budget === false,
        });
        return unwrap(answer.result, "ScorecardStarted");
      }),
    { works: true },
  );
}

/** Starts one scorecard, gives it a worker, and follows it to its end. */
async function followStarted(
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
