import { Validate } from "@scorecast/client/operations/registry";
import { describeIssue, InvalidEvalFile, type LocatedIssue } from "@scorecast/tables";
import { estimate } from "../run/estimate.ts";
import { completeRuns, evalInput } from "../run/eval-input.ts";
import { planRuns } from "../run/plan-runs.ts";
import { inFile, located, specSource } from "../run/source.ts";
import { checkTables } from "../run/upload-tables.ts";
import { withSession } from "../session.ts";
import { type JsonFlag, print, warn } from "../terminal/output.ts";

/** Answers with the warnings, each on its line, and throws what is wrong. */
async function check(path: string): Promise<LocatedIssue[]> {
  const source = await specSource(path);
  await checkTables(source);
  // A file with no run is a bundle. A baseline is written by a run, so it may not exist yet.
  const plan = source.spec.run
    ? await completeRuns(source, planRuns(source, {}), { allowMissingBaseline: true })
    : { runs: [] };
  return withSession(async ({ client }) => {
    const input = await evalInput(client, source, plan);
    const { bundleValidate } = await client.request(Validate, { bundle: input.bundle });
    const { valid, issues, warnings } = bundleValidate;
    if (!valid) throw source.refusal(inFile(issues));
    if (input.runs.length === 0) return source.refusal(inFile(warnings)).located;

    // An estimate repeats the bundle's warnings before those of the run.
    const known = new Set(warnings.map(({ path, message }) => `${path}: ${message}`));
    const ofRun = (await located(source, () => estimate(client, input))).warnings
      .filter((message) => !known.has(message))
      .map((message) => ({ path: "run", message }));
    return [...source.warnings, ...source.refusal([...inFile(warnings), ...ofRun]).located];
  });
}

/** A fault in a table has no line in the eval file: its message names its own place. */
const issuesOf = (error: Error) =>
  error instanceof InvalidEvalFile
    ? error.located
    : [{ path: "", message: error.message, line: null }];

export async function validate(path: string, flags: JsonFlag): Promise<void> {
  const warnings = await check(path).catch((error: Error) => {
    if (flags.json) print(flags, { valid: false, issues: issuesOf(error), warnings: [] }, "");
    throw error;
  });
  warn(warnings.map((warning) => describeIssue(path, warning)));
  print(flags, { valid: true, issues: [], warnings }, `${path} is valid.`);
}
