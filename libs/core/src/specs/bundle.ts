import { z } from "zod";
import { type RegistryKind, registryKinds } from "./kinds.ts";

type Kinds = typeof registryKinds;
type BundleShape = {
  [K in RegistryKind as Kinds[K]["plural"]]: z.ZodOptional<z.ZodArray<Kinds[K]["schema"]>>;
};

/** Any number of entries of all kinds, to register together. */
export const bundleSchema = z.strictObject(
  Object.fromEntries(
    Object.values(registryKinds).map(({ plural, schema }) => [plural, z.array(schema).optional()]),
  ) as BundleShape,
);
