import { type Client, graphql, ProblemFields, type RunInput, unwrap } from "@scorecast/client";
import { formatValue } from "@scorecast/core";
import { type Block, table } from "../report/blocks.ts";

const Estimate = graphql(
  `mutation Estimate($bundle: JSON, $runs: [ScorecardStartInput!]!) {
    evalEstimate(bundle: $bundle, runs: $runs) {
      __typename
      ... on EvalEstimate {
        runs { name cases trials harnessRuns judgeCalls inputTokens outputTokens judgeCostUsd }
        warnings
      }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export async function estimate(client: Client, input: { bundle: object; runs: RunInput[] }) {
  return unwrap((await client.request(Estimate, input)).evalEstimate, "EvalEstimate");
}

export function estimateReport({ runs }: Awaited<ReturnType<typeof estimate>>): Block[] {
  const rows = runs.map((run) => [
    run.name,
    ...[run.cases, run.trials, run.harnessRuns, run.judgeCalls].map(String),
    `${formatValue(run.inputTokens, "COUNT")} in, ${formatValue(run.outputTokens, "COUNT")} out`,
    run.judgeCostUsd === null ? "unknown" : formatValue(run.judgeCostUsd, "USD"),
  ]);
  const counts = [">Cases", ">Trials", ">Harness runs", ">Judge calls"];
  return [table(["Run", ...counts, ">Estimated tokens", ">Estimated judge cost"], rows)];
}
