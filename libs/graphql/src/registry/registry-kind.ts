import { type RegistryKind, registryKinds } from "@scorecast/core";
import { kinds } from "@scorecast/engine";
import { builder } from "../builder.ts";
import { capital, objectType } from "../spec-types.ts";

export function forEachKind<T>(make: (kind: RegistryKind) => T): Record<RegistryKind, T> {
  return Object.fromEntries(kinds.map((kind) => [kind, make(kind)])) as Record<RegistryKind, T>;
}

export const RegistryKindRef = builder.enumType("RegistryKind", {
  values: Object.fromEntries(kinds.map((kind) => [kind.toUpperCase(), { value: kind }])),
});

/** `RubricInput` and `RubricContent`, and alike for each kind, from the kind's own schema. */
export const specTypes = forEachKind((kind) =>
  objectType(registryKinds[kind].schema, capital(kind), `${capital(kind)}Content`, [
    "id",
    "version",
  ]),
);
