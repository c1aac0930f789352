import type { RunInput } from "@scorecast/client";
import { UsageError } from "../exit-codes.ts";
import { isFile } from "../files.ts";
import { labelledPath } from "./report-files.ts";
import { namesFile, readSaved } from "./saved-scorecard.ts";
import { beside, type Source, wrongAt } from "./source.ts";

export interface BaselineFlags {
  baseline?: string;
  allowMissingBaseline?: boolean;
}

type GateInput = Pick<RunInput, "gate" | "savedBaseline" | "allowMissingBaseline">;

/** The gate as the server takes it. A baseline that is a file is read here. */
export async function gateInput(
  source: Source,
  { baseline: flag, allowMissingBaseline }: BaselineFlags,
  label = "",
): Promise<GateInput> {
  const { baseline: written, ...thresholds } = source.spec.gate ?? {};
  const baseline = flag ?? written;
  if (baseline === undefined) return { gate: source.spec.gate };

  const path = flag ?? beside(source, baseline);
  if (await namesFile(baseline, path)) {
    // Each run of a list prefers the file that --save wrote for it.
    for (const candidate of [labelledPath(path, label), path])
      if (await isFile(candidate))
        return { gate: thresholds, savedBaseline: await readSaved(candidate) };
    if (!allowMissingBaseline) {
      const message = `The baseline ${path} does not exist. Write it with --save, or add --allow-missing-baseline.`;
      throw flag ? new UsageError(message) : wrongAt(source, "gate.baseline", message);
    }
  }
  return { gate: { ...thresholds, baseline }, allowMissingBaseline };
}
