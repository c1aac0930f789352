import { finalAnswer, NotMeasured, type PinnedHarness, type Transport } from "@scorecast/core";
import type { HarnessDeps } from "./attempt.ts";
import { createHarness } from "./create-harness.ts";

/** A harness as a judge's transport: it gets a case whose task is the judging prompt. */
export async function createHarnessTransport(
  harness: PinnedHarness,
  deps: HarnessDeps,
): Promise<Transport> {
  const run = await createHarness(harness, deps, "judge");
  return async ({ messages }, control) => {
    const task = messages.map(({ content }) => content).join("\n\n");
    const judging = { id: "judge", task };
    const workbench = deps.machine.workbench({
      case: judging,
      dir: deps.dir,
      signal: control.signal,
    });
    try {
      const observation = await run({ case: judging, trial: 0, workbench }, control);
      const { failure, output, costUsd = null } = observation;
      if (failure) throw new NotMeasured(failure.code, failure.reason, output || undefined);
      // A verdict counts only from a whole reply.
      const last = observation.trace.at(-1);
      const stop = (last?.type === "error" && last.stop) || "end";
      return { text: finalAnswer(observation), stop, costUsd };
    } finally {
      await workbench.dispose();
    }
  };
}
