import { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type Client, graphql, ProblemFields, unwrap } from "@scorecast/client";
import {
  type Case,
  type CaseSpec,
  casesIn,
  defaultMaxTurns,
  formatRef,
  type HarnessSpec,
  type ModelSpec,
  parseRef,
  type RecordedOutput,
} from "@scorecast/core";
import { pages } from "../pages.ts";
import { pinned } from "../report/words.ts";
import type { Session } from "../session.ts";
import { note } from "../terminal/output.ts";
import { Cancel } from "./cancel.ts";
import { conclude, type Followed, printLinks, waitFor } from "./follow.ts";
import type { PlannedRun } from "./plan-runs.ts";
import type { ReportFlags } from "./report-files.ts";
import { type Source, wrongAt } from "./source.ts";

const Cases = graphql(`
  query Cases($ref: String!, $after: String) {
    registryVersion(kind: DATASET, ref: $ref) {
      __typename
      ... on DatasetVersion {
        cases(first: 100, after: $after) {
          nodes { caseId task spec }
          pageInfo { hasNextPage endCursor }
        }
      }
    }
  }
`);

const Add = graphql(
  `mutation OutputsAdd($id: ID!, $outputs: [RecordedOutputInput!]!) {
    scorecardOutputsAdd(id: $id, outputs: $outputs) { __typename ...ProblemFields }
  }`,
  [ProblemFields],
);

const Close = graphql(
  `mutation Close($id: ID!) { scorecardClose(id: $id) { __typename ...ProblemFields } }`,
  [ProblemFields],
);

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

async function* casesOf(client: Client, ref: string, count: number): AsyncGenerator<Case> {
  const read = async (after: string | null) => {
    const { registryVersion } = await client.request(Cases, { ref, after });
    if (registryVersion?.__typename !== "DatasetVersion") throw new Error(`${ref} was deleted.`);
    return registryVersion.cases;
  };
  for await (const { caseId, task, spec } of pages(read, count))
    yield { ...(spec as CaseSpec), id: caseId, task };
}

/** Runs the harness on this machine, adds its outputs to an open scorecard, and closes that. */
async function feedScorecard(
  client: Client,
  id: string,
  local: LocalHarness,
  signal: AbortSignal,
): Promise<void> {
  const { runHarnessLocally } = await import("@scorecast/server");
  const { plan, progress } = await client.scorecard(id);
  const { trials, concurrency } = plan;
  const cases = casesOf(client, pinned(plan.dataset), casesIn(progress.total, trials));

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
    unwrap((await client.request(Add, { id, outputs })).scorecardOutputsAdd, "Scorecard");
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
  unwrap((await client.request(Close, { id })).scorecardClose, "Scorecard");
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
