import { setTimeout } from "node:timers/promises";
import {
  type Client,
  ClientError,
  graphql,
  ProblemFields,
  type ScorecardSummary,
  unwrap,
  type VariablesOf,
} from "@scorecast/client";
import { type Case, type CaseSpec, casesIn } from "@scorecast/core";
import { pinned } from "../report/words.ts";
import { note } from "../terminal/output.ts";

const Cases = graphql(`
  query Cases($ref: String!, $after: String) {
    datasetVersion(ref: $ref) {
      cases(first: 500, after: $after) {
        nodes { caseId task spec }
        pageInfo { hasNextPage endCursor }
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

export type OutputInput = VariablesOf<typeof Add>["outputs"][number];

const passing = new Set(["Unreachable", "RequestFailed", "Internal", "LimitExceeded"]);

/** With the waits between them, about a minute and a half: enough for a server's restart. */
const maxAttempts = 22;

/** For requests that are safe to repeat. After `signal` aborts, a failure is final. */
export async function retryWhileUnreachable<T>(
  request: () => Promise<T>,
  signal: AbortSignal,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await request();
    } catch (error) {
      const mayPass = error instanceof ClientError && passing.has(error.kind);
      if (!mayPass || signal.aborted || attempt === maxAttempts) throw error;
      if (attempt === 1) note(`${error.message} Retrying…`);
      await setTimeout(Math.min(100 * 2 ** attempt, 5000), null, { signal }).catch(() => {});
    }
  }
}

/** An open scorecard, for the process that makes its outputs. */
export function openScorecard(
  client: Client,
  { id, plan, progress }: ScorecardSummary,
  signal: AbortSignal,
) {
  const retried = <T>(request: () => Promise<T>) => retryWhileUnreachable(request, signal);
  const ref = pinned(plan.dataset);
  async function readCases(after: string | null) {
    const { datasetVersion } = await retried(() => client.request(Cases, { ref, after }));
    if (!datasetVersion) throw new Error(`${ref} was deleted.`);
    return datasetVersion.cases;
  }
  async function* casePages(): AsyncGenerator<Case[]> {
    let after: string | null = null;
    for (let left = casesIn(progress.total, plan.trials); left > 0; ) {
      const { nodes, pageInfo } = await readCases(after);
      yield nodes
        .slice(0, left)
        .map(({ caseId, task, spec }) => ({ ...(spec as CaseSpec), id: caseId, task }));
      left = pageInfo.hasNextPage ? left - nodes.length : 0;
      after = pageInfo.endCursor;
    }
  }
  return {
    casePages,
    async *cases(): AsyncGenerator<Case> {
      for await (const page of casePages()) yield* page;
    },
    async add(outputs: OutputInput[]): Promise<void> {
      const answer = await retried(() => client.request(Add, { id, outputs }));
      unwrap(answer.scorecardOutputsAdd, "Scorecard");
    },
    async close(): Promise<void> {
      const { scorecardClose } = await retried(() => client.request(Close, { id }));
      // It has ended already if an earlier try arrived, or someone cancelled it.
      if (scorecardClose.__typename !== "InvalidState") unwrap(scorecardClose, "Scorecard");
    },
  };
}

export type OpenScorecard = ReturnType<typeof openScorecard>;
