import { type RegistryChange, registryChanged, registryChangeKinds } from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { RegistryKindRef } from "./registry-kind.ts";

const ChangeKind = builder.enumType("RegistryChangeKind", { values: registryChangeKinds });

const RegistryChangeRef = builder.objectRef<RegistryChange>("RegistryChange").implement({
  description: "With every field null, changes may have been missed: read everything again.",
  fields: (t) => ({
    kind: t.expose("kind", { type: RegistryKindRef, nullable: true }),
    name: t.exposeString("name", { nullable: true }),
    change: t.expose("change", { type: ChangeKind, nullable: true }),
    version: t.exposeString("version", orNull("Null for a tag that was removed.")),
    tag: t.exposeString("tag", orNull("Set for TAG_MOVED.")),
    previousVersion: t.exposeString("previousVersion", orNull("Where the tag was.")),
  }),
});

builder.subscriptionField("registryChanged", (t) =>
  t.field({
    type: RegistryChangeRef,
    role: "viewer",
    description: "Each change to the workspace's registry or to _shared, from now on.",
    subscribe: (_, __, { engine, actor }) => registryChanged(engine, actor),
    resolve: (change) => change,
  }),
);
