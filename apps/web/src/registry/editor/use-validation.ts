import type { Issue } from "@scorecast/client";
import { Validate } from "@scorecast/client/operations/registry";
import { type RegistryKind, registryKinds } from "@scorecast/core";
import { useMemo } from "react";
import { useQuery } from "urql";
import { inPageWords } from "../../lib/page-words.ts";
import { useDebounced } from "../../lib/use-debounced.ts";
import type { Spec } from "../spec.ts";

export const bundleOf = (kind: RegistryKind, spec: Spec) => ({
  [registryKinds[kind].plural]: [spec],
});

/** A bundle's paths start with `judges[0]`; an editor's start at its spec. */
export const fromSpec = (issues: readonly Issue[] = []): Issue[] =>
  issues.map(({ path, message }) => ({
    path: path.replace(/^\w+\[0]\.?/, ""),
    message: inPageWords(message),
  }));

/** The server's findings on the spec, a moment after typing pauses. */
export function useValidation(kind: RegistryKind, spec: Spec) {
  const settled = useDebounced(spec, 250);
  const [{ data, error, fetching }] = useQuery({
    query: Validate,
    variables: { bundle: bundleOf(kind, settled) },
  });
  const found = useMemo(
    () => ({
      issues: fromSpec(data?.bundleValidate.issues),
      warnings: fromSpec(data?.bundleValidate.warnings),
    }),
    [data],
  );
  return { ...found, error, current: Boolean(data) && settled === spec && !fetching };
}
