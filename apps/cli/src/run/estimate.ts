import { type Client, type RunInput, unwrap } from "@scorecast/client";
import { Estimate } from "@scorecast/client/operations/scorecards";
import { formatValue } from "@scorecast/core";
import { type Block, table } from "../report/blocks.ts";

export async function estimate(client: Client, input: { bundle: object; runs: RunInput[] }) {
  return unwrap((await client.request(Estimate, input)).evalEstimate, "EvalEstimate");
}

const usd = (cost: number | null) => (cost === null ? "unknown" : formatValue(cost, "USD"));

function tokens(input: number | null, output: number | null): string {
  if (input === null) return "unknown";
  return `${formatValue(input, "COUNT")} in, ${formatValue(output, "COUNT")} out`;
}

export function estimateReport({ runs }: Awaited<ReturnType<typeof estimate>>): Block[] {
  const rows = runs.flatMap((run) => {
    const harness = [
      ...["", "", "", "harness", run.harnessRuns > 0 ? `${run.harnessRuns}` : "unknown"],
      tokens(run.harnessInputTokens, run.harnessOutputTokens),
      usd(run.harnessCostUsd),
    ];
    const scoring = [
      ...["", "", "", "scoring", `${run.judgeCalls}`],
      tokens(run.inputTokens, run.outputTokens),
      usd(run.judgeCostUsd),
    ];
    const user = ["", "", "", "simulated user", `${run.userCalls}`, "", usd(run.userCostUsd)];
    return [
      [run.name, `${run.cases}`, `${run.trials}`, "in all", "", "", usd(run.costUsd)],
      ...(run.harnessRuns > 0 || run.harnessCostUsd === null ? [harness] : []),
      ...(run.userCalls > 0 ? [user] : []),
      scoring,
    ];
  });
  const head = [
    "Run",
    ">Cases",
    ">Trials",
    "Part",
    ">Calls",
    ">Estimated tokens",
    ">Estimated cost",
  ];
  return [table(head, rows)];
}
