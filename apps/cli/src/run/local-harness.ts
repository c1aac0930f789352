import { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Client } from "@scorecast/client";
import { Cancel } from "@scorecast/client/operations/scorecards";
import {
  defaultMaxTurns,
  formatRef,
  type HarnessSpec,
  type ModelSpec,
  parseRef,
  type RecordedOutput,
} from "@scorecast/core";
import type { Session } from "../session.ts";
import { note } from "../terminal/output.ts";
import { conclude, type Followed, printLinks, waitFor } from "./follow.ts";
import { openScorecard } from "./open-scorecard.ts";
import type { PlannedRun } from "./plan-runs.ts";
import type { ReportFlags } from "./report-files.ts";
import { type Source, wrongAt } from "./source.ts";

export interface LocalHarness {
  harness: HarnessSpec;
  model: ModelSpec | undefined;
  user:
    | { instructions: string; maxTurns: number; model?: ModelSpec; harness?: HarnessSpec }
    | undefined;
  dir: string;
}

/** Only what the eval file defines runs here: a server never chooses a command for this machine. */
export function localHarness(source: Source, { input }: PlannedRun): LocalHarness {
  function defined<T extends { id: string }>(entries: T[] | undefined, kind: string, ref: string) {
    const entry = entries?.find(({ id }) => id === ref);
    if (entry) return entry;
    const remedy = `Define "${parseRef(ref).name}" here, and refer to it by its bare id.`;
    throw wrongAt(
      source,
      `run.${kind}`,
      `--local-harness needs the ${kind} in this file. ${remedy}`,
    );
  }
  if (!input.harness)
    throw wrongAt(source, "run", "--local-harness needs a harness, and this run has none.");
  const harness = defined(source.spec.harnesses, "harness", input.harness);
  const model = harness.kind === "model" && harness.model ? formatRef(harness.model) : input.model;
  const { user } = input;
  return {
    harness,
    user: user
      ? {
          instructions: user.instructions,
          maxTurns: user.maxTurns ?? defaultMaxTurns,
          ...(user.harness
            ? { harness: defined(source.spec.harnesses, "harness", user.harness) }
            : { model: defined(source.spec.models, "model", user.model ?? "") }),
        }
      : undefined,
    model: model ? defined(source.spec.models, "model", model) : undefined,
    dir: input.dir ?? process.cwd(),
  };
}

/** Runs the harness on this machine, adds its outputs to an open scorecard, and closes that. */
async function feedScorecard(
  client: Client,
  id: string,
  local: LocalHarness,
  signal: AbortSignal,
): Promise<void> {
  const { runHarnessLocally } = await import("@scorecast/server");
  const scorecard = await client.scorecard(id);
  const { trials, concurrency } = scorecard.plan;
  const open = openScorecard(client, scorecard, signal);
  const cases = open.cases();

  async function add(batch: RecordedOutput[]): Promise<void> {
    const outputs = batch.map(({ caseId, trial, observation }) => {
      const { trace, traceIsEmpty, ...rest } = observation;
      // An empty trace says that no tool was called; none at all says that it is unknown.
      return {
        caseId,
        trial,
        ...rest,
        trace: trace.length > 0 || traceIsEmpty ? trace : undefined,
      };
    });
    await open.add(outputs);
  }

  let waitingFor = "";
  function waiting(reason: string): void {
    if (reason !== waitingFor) note(reason);
    waitingFor = reason;
  }

  const { env } = process;
  await pipeline(
    runHarnessLocally({ ...local, env, cases, trials, concurrency, signal, waiting }),
    // Outputs that come while one request is under way share the next.
    new Writable({
      objectMode: true,
      writev: (chunks, done) => void add(chunks.map(({ chunk }) => chunk)).then(() => done(), done),
    }),
    { signal },
  );
  await open.close();
}

/** As `follow`, for open scorecards that are fed from here. */
export async function followLocalHarnesses(
  session: Session,
  runs: Followed[],
  harnesses: LocalHarness[],
  flags: ReportFlags,
  signal: AbortSignal,
): Promise<void> {
  const { client } = session;
  async function feed({ id }: Followed, local: LocalHarness | undefined): Promise<void> {
    try {
      if (local) await feedScorecard(client, id, local, signal);
    } catch (error) {
      if (!signal.aborted) note(`Error: ${(error as Error).message}`);
      // No one else will add its outputs, so it would stay open for ever.
      await client.request(Cancel, { id });
    }
  }
  await printLinks(session, runs);
  const feeding = runs.map((run, index) => feed(run, harnesses[index]));
  await Promise.all([waitFor(client, runs, signal), ...feeding]);
  if (signal.aborted) await session.stopWorker();
  await conclude(session, runs, flags);
}
