import { unwrap } from "@scorecast/client";
import { Protect, Unprotect } from "@scorecast/client/operations/registry";
import { UsageError } from "../exit-codes.ts";
import { ask } from "../session.ts";
import { type JsonFlag, print } from "../terminal/output.ts";

interface ProtectFlags extends JsonFlag {
  dataset?: string;
  minKappa: number;
  minLabels: number;
  criterion?: string;
  remove?: boolean;
}

export async function protect(judge: string, tag: string, flags: ProtectFlags): Promise<void> {
  if (flags.remove) {
    const { versionTagUnprotect } = await ask(Unprotect, { judge, tag });
    const lifted = unwrap(versionTagUnprotect, "VersionTagProtection");
    return print(flags, lifted, `${judge}@${tag} is no longer protected.`);
  }
  const { dataset, minKappa, minLabels, criterion } = flags;
  if (!dataset) throw new UsageError("Name the dataset whose labels count, with --dataset.");
  const input = { judge, tag, dataset, minKappa, minLabels, criterion };
  print(
    flags,
    unwrap((await ask(Protect, { input })).versionTagProtect, "VersionTagProtection"),
    `${judge}@${tag} now moves only to a version with a kappa of ${minKappa} or more, on at least ${minLabels} labels of ${dataset}.`,
  );
}
