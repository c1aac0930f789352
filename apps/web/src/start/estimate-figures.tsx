import { formatValue } from "@scorecast/core";
import { describeIssues } from "../lib/error-message.ts";
import { formatCount } from "../lib/format.ts";
import { inPageWords } from "../lib/page-words.ts";
import { Notice, Skeleton } from "../ui/index.ts";
import type { useEstimate } from "./use-estimate.ts";

const about = (usd: number | null) =>
  usd === null ? "price unknown" : `about ${formatValue(usd, "USD")}`;

export function EstimateFigures({ estimate, issues, current }: ReturnType<typeof useEstimate>) {
  if (issues) {
    return <Notice tone="fail">{describeIssues(issues)}</Notice>;
  }
  const run = estimate?.runs[0];
  if (!run) return <Skeleton className="h-20" />;
  const judged = run.judgeCalls > 0;
  const figures = [
    ["Cases", formatCount(run.cases)],
    ["Trials of each", run.trials > 1 && formatCount(run.trials)],
    ["Harness runs", run.harnessRuns > 0 && formatCount(run.harnessRuns)],
    ["Harness cost", run.harnessRuns > 0 && about(run.harnessCostUsd)],
    ["Simulated user", run.userCalls > 0 && about(run.userCostUsd)],
    ["Judge calls", formatCount(run.judgeCalls)],
    ["Judge tokens", judged && `about ${formatValue(run.inputTokens + run.outputTokens, "COUNT")}`],
    ["Judge cost", judged && about(run.judgeCostUsd)],
    ["Cost in all", (judged || run.userCalls > 0) && run.harnessRuns > 0 && about(run.costUsd)],
  ] as const;
  return (
    <>
      <dl aria-busy={!current} className="space-y-1.5">
        {figures.map(
          ([label, figure]) =>
            figure && (
              <div key={label} className="flex justify-between gap-3">
                <dt className="text-muted">{label}</dt>
                <dd className="font-medium tabular-nums">{figure}</dd>
              </div>
            ),
        )}
      </dl>
      {run.harnessRuns > 0 && (
        <p className="text-muted text-xs">
          {run.harnessInputTokens === null
            ? "What a command or a service spends cannot be known beforehand."
            : "This assumes replies of about 150 tokens. Reasoning costs more."}
        </p>
      )}
      {[...new Set(estimate.warnings)].map((warning) => (
        <Notice key={warning} tone="warn">
          {inPageWords(warning)}
        </Notice>
      ))}
    </>
  );
}
