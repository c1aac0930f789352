import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import {
  fieldUses,
  forecasts,
  type PinnedScorer,
  type Plan,
  planWarnings,
  type RunSpec,
} from "@scorecast/core";
import { type RunInputs, surveyCases } from "@scorecast/store";
import type { Pinner } from "./pinner.ts";

/** Warns wherever a run would check less than it was asked to. `scorers` has the cases' own too. */
export async function warnOfGaps(
  pinner: Pinner,
  plan: Plan,
  scorers: readonly PinnedScorer[],
  subject: RunInputs & { cases: number },
  settings: Pick<RunSpec, "graders" | "addGraders" | "required" | "gate">,
): Promise<void> {
  const uses = fieldUses(plan.harness, scorers, plan.user?.instructions);
  const survey = await surveyCases(pinner.engine.db, subject, {
    graders: settings.graders && [...settings.graders, ...(settings.addGraders ?? [])],
    fields: uses.map(({ field }) => field),
  });
  for (const warning of planWarnings(plan, scorers, uses, survey)) pinner.warnings.add(warning);
  if (!pinner.forecasts) return;
  const known = { hasContext: survey.hasContext, program: await programOf(plan) };
  for (const warning of forecasts(plan, scorers, settings, known)) pinner.warnings.add(warning);
}

const largestScript = 2 ** 20;

/** A command harness's arguments, and the text of those that are scripts beside the eval file. */
async function programOf({ harness, dir }: Plan): Promise<string[]> {
  if (harness?.content.kind !== "command") return [];
  const { command } = harness.content;
  if (dir === undefined) return command;
  const scriptAt = async (argument: string) => {
    const path = resolve(
      dir,
      argument.replaceAll("{{dir}}", () => dir),
    );
    const stats = await stat(path);
    return stats.isFile() && stats.size <= largestScript ? readFile(path, "utf8") : "";
  };
  // Most arguments are no path at all.
  return [
    ...command,
    ...(await Promise.all(command.map((each) => scriptAt(each).catch(() => "")))),
  ];
}
