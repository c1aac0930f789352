import { finalAnswer, NotMeasured, type PinnedHarness, type Transport } from "@scorecast/core";
import type { HarnessDeps } from "./attempt.ts";
import { createHarness } from "./create-harness.ts";

/** A harness in a model's place. A judge's task is its prompt; a user gets the messages too. */
export async function createHarnessTransport(
  harness: PinnedHarness,
  deps: HarnessDeps,
  part: "judge" | "user" = "judge",
): Promise<Transport> {
  const run = await createHarness(harness, deps, part === "judge" ? "judge" : "case");
  return async ({ messages }, control) => {
    const task = messages.map(({ content }) => content).join("\n\n");
    const asked = { id: part, task, ...(part === "user" && { messages }) };
    const workbench = deps.machine.workbench({
      case: asked,
      dir: deps.dir,
      signal: control.signal,
    });
    try {
      const observation = await run({ case: asked, trial: 0, workbench }, control);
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
