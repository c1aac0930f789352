import { unwrap } from "@scorecast/client";
import { Apply } from "@scorecast/client/operations/registry";
import { table } from "../report/blocks.ts";
import { planRuns } from "../run/plan-runs.ts";
import { inFile, located, type Source, warnedSource } from "../run/source.ts";
import { checkTables, uploadTables } from "../run/upload-tables.ts";
import { withSession } from "../session.ts";
import { type JsonFlag, print, warn } from "../terminal/output.ts";

export async function apply(path: string, flags: JsonFlag): Promise<void> {
  const source = await warnedSource(path);
  await checkTables(source);
  const { versions, warnings } = await withSession(async ({ client }) => {
    const { bundle } = await uploadTables(client, source, ownOutputs(source));
    return located(source, async () =>
      unwrap((await client.request(Apply, { bundle })).bundleApply, "BundleApplied"),
    );
  });
  warn(inFile(warnings).map((warning) => source.refusal([warning]).message));
  const rows = versions.map((each) => [
    each.kind.toLowerCase(),
    `${each.name}@${each.version}`,
    each.tags.join(", "),
  ]);
  print(flags, { versions, warnings }, [table(["Kind", "Version", "Tags"], rows)]);
}

/** A dataset's file is read as its run would read it, so that both register the same version. */
function ownOutputs(source: Source) {
  const outputs = source.spec.run && planRuns(source, {}).outputs;
  return outputs?.dataset === undefined ? undefined : outputs;
}
