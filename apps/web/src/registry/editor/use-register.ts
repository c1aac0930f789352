import { unwrap } from "@scorecast/client";
import { Apply } from "@scorecast/client/operations/registry";
import { idSchema, type RegistryKind } from "@scorecast/core";
import { useRouter } from "next/navigation";
import type { Mutate } from "../../lib/use-action.ts";
import { useDebounced } from "../../lib/use-debounced.ts";
import { useEntry } from "../entry/use-entry.ts";
import { registryHref } from "../kinds.ts";
import type { Spec } from "../spec.ts";
import { bundleOf } from "./use-validation.ts";

export interface Target {
  kind: RegistryKind;
  mode: "new" | "edit" | "copy";
  name: string | null;
  version: string | null;
}

/** Registers a spec and opens its version. `taken` says what it means that the id is in use. */
export function useRegister({ kind, mode, name }: Target, id: unknown) {
  const router = useRouter();
  const { entry } = useEntry(kind, useDebounced(idSchema.safeParse(id).data ?? null));
  const namesake = entry?.name === id ? entry : null;
  const taken =
    namesake && !(mode === "edit" && id === name && !namesake.shared)
      ? namesake.shared
        ? `This will hide the shared ${kind} of that id in this workspace.`
        : `A ${kind} with this id exists. Saving adds a version to it.`
      : undefined;

  async function register(mutate: Mutate, spec: Spec): Promise<void> {
    const result = await mutate(Apply, { bundle: bundleOf(kind, spec) });
    const [saved] = unwrap(result.bundleApply, "BundleApplied").versions;
    const existed = namesake?.versions.some((version) => version.id === saved?.id);
    const same = existed ? saved?.version : null;
    router.push(registryHref(kind, { name: saved?.name, version: saved?.version, same }));
  }
  return { register, taken };
}
