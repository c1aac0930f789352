import { unwrap } from "@scorecast/client";
import { EvalStart } from "@scorecast/client/operations/scorecards";
import { defaultSlots } from "../flag-values.ts";
import { estimate, estimateReport } from "../run/estimate.ts";
import { completeRuns, evalInput } from "../run/eval-input.ts";
import { follow, printLinks } from "../run/follow.ts";
import type { BaselineFlags } from "../run/gate-input.ts";
import { followLocalHarnesses, localHarness } from "../run/local-harness.ts";
import { planRuns, type RunOverrides } from "../run/plan-runs.ts";
import { readSource } from "../run/read-source.ts";
import { checkReportFiles, type ReportFlags } from "../run/report-files.ts";
import { located } from "../run/source.ts";
import type { TableFlags } from "../run/table-source.ts";
import { checkTables } from "../run/upload-tables.ts";
import { withSession } from "../session.ts";
import { interruption, untilAborted } from "../terminal/interruption.ts";
import { note, print, warn } from "../terminal/output.ts";

interface RunFlags extends ReportFlags, BaselineFlags, TableFlags, RunOverrides {
  limit?: number;
  dryRun?: boolean;
  localHarness?: boolean;
  serve?: boolean;
}

export async function run(path: string, flags: RunFlags): Promise<void> {
  // All that can be checked here is, before a database starts.
  const source = await readSource(path, flags);
  const tables = await checkTables(source);
  const plan = await completeRuns(source, planRuns(source, flags), flags);
  const harnesses = flags.localHarness && plan.runs.map((each) => localHarness(source, each));
  await checkReportFiles(flags, [path, ...tables]);

  await withSession(
    async (session) => {
      const { client } = session;
      const input = await evalInput(client, source, plan);
      if (harnesses)
        input.runs = input.runs.map(({ harness, model, metadata, ...rest }) => ({
          ...rest,
          open: true,
          localHarness: harness,
          metadata: { harness, model, ...(metadata as object) },
        }));

      if (flags.dryRun) {
        const estimated = await located(source, () => estimate(client, input));
        warn(estimated.warnings);
        return print(
          flags,
          { runs: estimated.runs, warnings: estimated.warnings },
          estimateReport(estimated),
        );
      }

      const signal = interruption();
      const { scorecards, warnings } = await located(source, async () =>
        unwrap((await client.request(EvalStart, input)).evalStart, "EvalStarted"),
      );
      warn(warnings);
      const slots = scorecards.reduce((sum, { plan }) => sum + plan.concurrency, 0);
      await session.addWorker(flags.serve ? Math.max(slots, defaultSlots) : slots);
      const runs = scorecards.map(({ id }, index) => ({
        id,
        label: plan.runs[index]?.label ?? "",
      }));
      if (harnesses) await followLocalHarnesses(session, runs, harnesses, flags, signal);
      else await follow(session, runs, flags, signal);

      if (flags.serve && session.local && !signal.aborted) {
        note("\nServing until Ctrl-C.");
        await printLinks(session, runs);
        await untilAborted(signal);
      }
    },
    { works: true, serving: flags.serve },
  );
}
