import { defaultSlots } from "../flag-values.ts";
import { estimate, estimateReport } from "../run/estimate.ts";
import { evalInput } from "../run/eval-input.ts";
import { follow, printLinks } from "../run/follow.ts";
import { followLocalHarnesses, localHarness } from "../run/local-harness.ts";
import { prepareRuns, type RunFlags, startRuns } from "../run/prepare-runs.ts";
import { located } from "../run/source.ts";
import { withSession } from "../session.ts";
import { interruption, untilAborted } from "../terminal/interruption.ts";
import { note, print, warn } from "../terminal/output.ts";

export async function run(path: string, flags: RunFlags): Promise<void> {
  if (flags.watch) return (await import("../run/run-on-change.ts")).runOnChange(path, flags);
  const prepared = await prepareRuns(path, flags);
  const { source, plan } = prepared;
  const harnesses = flags.localHarness && plan.runs.map((each) => localHarness(source, each));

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
      const { runs, slots } = await startRuns(client, prepared, input);
      await session.addWorker(flags.serve ? Math.max(slots, defaultSlots) : slots);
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
