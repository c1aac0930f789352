import { graphql } from "@scorecast/client";
import { UsageError } from "../exit-codes.ts";
import { estimate } from "../run/estimate.ts";
import { completeRuns, evalInput } from "../run/eval-input.ts";
import { planRuns } from "../run/plan-runs.ts";
import { describeAll, evalFileSource, located } from "../run/source.ts";
import { checkTables } from "../run/upload-tables.ts";
import { withSession } from "../session.ts";
import { type JsonFlag, print, warn } from "../terminal/output.ts";

const Validate = graphql(`
  query Validate($bundle: JSON!) {
    bundleValidate(bundle: $bundle) { valid issues { path message } warnings { path message } }
  }
`);

/** Answers with the warnings, and throws what is wrong. */
async function check(path: string): Promise<string[]> {
  const source = await evalFileSource(path);
  await checkTables(source);
  // A file with no run is a bundle. A baseline is written by a run, so it may not exist yet.
  const plan = source.spec.run
    ? await completeRuns(source, planRuns(source, {}), { allowMissingBaseline: true })
    : { runs: [] };
  return withSession(async ({ client }) => {
    const input = await evalInput(client, source, plan);
    if (input.runs.length > 0)
      return (await located(source, () => estimate(client, input))).warnings;
    const { bundleValidate } = await client.request(Validate, { bundle: input.bundle });
    const { valid, issues, warnings } = bundleValidate;
    if (!valid) throw new UsageError(describeAll(source, issues));
    return warnings.map((warning) => describeAll(source, [warning]));
  });
}

export async function validate(path: string, flags: JsonFlag): Promise<void> {
  const warnings = await check(path).catch((error: Error) => {
    if (flags.json) print(flags, { valid: false, issues: error.message.split("\n") }, "");
    throw error;
  });
  warn(warnings);
  print(flags, { valid: true, issues: [], warnings }, `${path} is valid.`);
}
