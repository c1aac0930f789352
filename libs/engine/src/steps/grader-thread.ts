import { parentPort } from "node:worker_threads";
import { openScorer, type PinnedScorer, prepareScorer, type ScorerInput } from "@scorecast/core";

/** Without `input`: find what is wrong with its config. */
export interface GraderJob {
  scorer: PinnedScorer;
  input?: Omit<ScorerInput, "workbench">;
}

export type GraderReply = { outcome: unknown } | { bug: unknown };

// A scorer that comes here only computes.
const absent = undefined as never;

async function outcomeOf({ scorer: pinned, input }: GraderJob): Promise<unknown> {
  if (input)
    return (await prepareScorer(pinned, absent)).run({ ...input, workbench: absent }, absent);
  const { kind, scorer } = openScorer(pinned);
  return kind.problem?.(scorer.config);
}

const reply = (message: GraderReply | "ready") => parentPort?.postMessage(message);
parentPort?.on("message", (job: GraderJob) =>
  outcomeOf(job).then(
    (outcome) => reply({ outcome }),
    (bug) => reply({ bug }),
  ),
);
reply("ready");
