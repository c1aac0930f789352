import { type Client, unwrap } from "@scorecast/client";
import { EvalStart } from "@scorecast/client/operations/scorecards";
import { warn } from "../terminal/output.ts";
import { completeRuns, type evalInput } from "./eval-input.ts";
import type { BaselineFlags } from "./gate-input.ts";
import { planRuns, type RunOverrides } from "./plan-runs.ts";
import { checkReportFiles, type ReportFlags } from "./report-files.ts";
import { located } from "./source.ts";
import { readSource, type TableFlags } from "./table-source.ts";
import { checkTables } from "./upload-tables.ts";

export interface RunFlags extends ReportFlags, BaselineFlags, TableFlags, RunOverrides {
  limit?: number;
  dryRun?: boolean;
  localHarness?: boolean;
  serve?: boolean;
  watch?: boolean;
}

/** Reads the file, and checks all that can be checked before a database starts. */
export async function prepareRuns(path: string, flags: RunFlags) {
  const source = await readSource(path, flags);
  const tables = await checkTables(source);
  const plan = await completeRuns(source, planRuns(source, flags), flags);
  await checkReportFiles(flags, [path, ...tables]);
  return { source, tables, plan };
}

/** `slots` is how many cases the runs may have under way together. */
export async function startRuns(
  client: Client,
  { source, plan }: Awaited<ReturnType<typeof prepareRuns>>,
  input: Awaited<ReturnType<typeof evalInput>>,
) {
  const { scorecards, warnings } = await located(source, async () =>
    unwrap((await client.request(EvalStart, input)).evalStart, "EvalStarted"),
  );
  warn(warnings);
  return {
    runs: scorecards.map(({ id }, index) => ({ id, label: plan.runs[index]?.label ?? "" })),
    slots: scorecards.reduce((sum, { plan }) => sum + plan.concurrency, 0),
  };
}
