import { unwrap } from "@scorecast/client";
import { Apply } from "@scorecast/client/operations/registry";
import { idSchema, type RegistryKind } from "@scorecast/core";
import { useRouter } from "next/navigation";
import { useState } from "react";
import type { Mutate } from "../../lib/use-action.ts";
import { useDebounced } from "../../lib/use-debounced.ts";
import { type Entry, liveVersions, useEntry, type Version } from "../entry/use-entry.ts";
import { registryHref } from "../kinds.ts";
import type { Spec } from "../spec.ts";
import { bundleOf } from "./use-validation.ts";

export interface Target {
  kind: RegistryKind;
  mode: "new" | "edit" | "copy";
  name: string | null;
  version: string | null;
}

/** The entry's latest version, when it is higher than the one that an edit has `seen`. */
export interface Newer {
  entry: Entry;
  seen: Version;
  latest: Version;
  accept(): void;
}

/** Registers a spec and opens its version. `taken` says what it means that the id is in use. */
export function useRegister({ kind, mode, name, version }: Target, id: unknown) {
  const router = useRouter();
  const { entry } = useEntry(kind, useDebounced(idSchema.safeParse(id).data ?? null));
  const namesake = entry && entry.name === id && liveVersions(entry).length > 0 ? entry : null;
  const editing = mode === "edit" && id === name && !namesake?.shared;
  const [basedOn, setBasedOn] = useState(version);
  const taken =
    namesake && !editing
      ? namesake.shared
        ? `This will hide the shared ${kind} of that id in this workspace.`
        : `A ${kind} with this id exists. Saving adds a version to it.`
      : undefined;

  const latest = namesake?.versions.find((each) => each.version === namesake.latest?.version);
  const lower = latest && namesake?.versions.slice(namesake.versions.indexOf(latest) + 1);
  const seen = editing && lower?.find((each) => each.version === basedOn);
  const newer: Newer | undefined =
    namesake && latest && seen
      ? { entry: namesake, seen, latest, accept: () => setBasedOn(latest.version) }
      : undefined;

  async function register(mutate: Mutate, spec: Spec): Promise<void> {
    const result = await mutate(Apply, {
      bundle: bundleOf(kind, spec),
      basedOn: editing ? basedOn : null,
    });
    const [saved] = unwrap(result.bundleApply, "BundleApplied").versions;
    setBasedOn(saved?.version ?? basedOn);
    const existed = namesake?.versions.some((each) => each.id === saved?.id);
    const same = existed ? saved?.version : null;
    router.push(registryHref(kind, { name: saved?.name, version: saved?.version, same }));
  }
  return { register, taken, newer };
}
