import type { Client, RunInput } from "@scorecast/client";
import { againstInput } from "./against-input.ts";
import { type BaselineFlags, gateInput } from "./gate-input.ts";
import { gitMetadata } from "./git-metadata.ts";
import type { PlannedRun, RunPlan } from "./plan-runs.ts";
import type { Source } from "./source.ts";
import { keepsOwnGraders, uploadTables } from "./upload-tables.ts";

/** Adds what is read from this machine: the baseline's file, and the git commit. */
export async function completeRuns(source: Source, plan: RunPlan, flags: BaselineFlags) {
  const git = await gitMetadata(source);
  const complete = async ({ label, input }: PlannedRun): Promise<PlannedRun> => ({
    label,
    input: {
      ...input,
      ...(await gateInput(source, flags, label)),
      metadata: { ...git, ...source.spec.run?.metadata },
    },
  });
  return { ...plan, runs: await Promise.all(plan.runs.map(complete)) };
}

/** Uploads the tables, and answers with what `evalStart` and `evalEstimate` take. */
export async function evalInput(
  client: Client,
  source: Source,
  plan: RunPlan,
): Promise<{ bundle: object; runs: RunInput[] }> {
  const { bundle, recorded } = await uploadTables(client, source, plan.outputs);
  const ownGraders = recorded && keepsOwnGraders(source, recorded);
  const against = await againstInput(client, source);
  const runs = plan.runs.map(({ input }) => ({
    ...input,
    against,
    outputsUpload: recorded?.id,
    graders: ownGraders ? undefined : input.graders,
  }));
  return { bundle, runs };
}
