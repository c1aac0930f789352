import {
  type EntryRef,
  entryRefs,
  formatRef,
  normalizeVersion,
  parseRef,
  providerSchema,
  registryKinds,
  type SpecIssue,
} from "@scorecast/core";
import type { Db } from "@scorecast/store";
import { under } from "../uploads/place.ts";
import type { CheckedEntry } from "./check-entry.ts";
import { entryExists, resolveVersion } from "./resolve.ts";

/** A ref that does not resolve is no error: what it names may be registered later. */
export async function refWarnings(
  db: Db,
  workspaceId: string,
  entries: readonly CheckedEntry[],
): Promise<SpecIssue[]> {
  function inBundle({ kind, ref }: EntryRef): boolean {
    const { name, selector = "latest" } = parseRef(ref);
    return entries.some(
      (entry) =>
        entry.kind === kind &&
        entry.name === name &&
        (selector === "latest" ||
          (entry.version !== null && entry.version === normalizeVersion(selector))),
    );
  }

  async function warningFor(
    from: CheckedEntry,
    { kind, ref }: EntryRef,
  ): Promise<string | undefined> {
    if (inBundle({ kind, ref }) || (await resolveVersion(db, workspaceId, kind, ref)))
      return undefined;
    if (
      kind === "model" &&
      typeof ref === "string" &&
      !(await entryExists(db, workspaceId, kind, parseRef(ref).name))
    ) {
      const providerKnown =
        "provider" in from.content ||
        providerSchema.options.some((name) => ref.startsWith(`${name}:`));
      if (providerKnown) return undefined;
      return `There is no model "${ref}", so it is taken as a provider's name for one. Register it, or write provider:name.`;
    }
    return `There is no ${kind} "${formatRef(ref)}". The ${from.kind} cannot run until it is registered.`;
  }

  const warnings: SpecIssue[] = [];
  for (const entry of entries) {
    for (const ref of entryRefs(entry.kind, entry.content)) {
      const message = await warningFor(entry, ref);
      const path = ref.kind in entry.content ? ref.kind : registryKinds[ref.kind].plural;
      if (message) warnings.push(...under(entry.path, [{ path, message }]));
    }
  }
  return warnings;
}
