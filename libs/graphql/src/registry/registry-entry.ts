import {
  getEntry,
  isLive,
  isShared,
  latestOf,
  listEntries,
  type RegistryEntry,
} from "@scorecast/engine";
import { builder } from "../builder.ts";
import { connectionOf, pageArgs } from "../connection.ts";
import { RegistryKindRef } from "./registry-kind.ts";
import { RegistryVersionRef } from "./registry-version.ts";

export const RegistryEntryRef = builder.objectRef<RegistryEntry>("RegistryEntry").implement({
  fields: (t) => ({
    kind: t.expose("kind", { type: RegistryKindRef }),
    name: t.exposeString("name"),
    shared: t.boolean({
      description: "It comes from _shared, and is read-only here.",
      resolve: (entry, _, { actor }) => isShared(actor, entry),
    }),
    latest: t.field({
      type: RegistryVersionRef,
      nullable: true,
      description: "Null when there are only pre-releases.",
      resolve: (entry) => latestOf(entry),
    }),
    versions: t.field({
      type: [RegistryVersionRef],
      description: "Highest first.",
      args: { includeDeleted: t.arg.boolean() },
      resolve: ({ versions }, { includeDeleted }) =>
        includeDeleted ? versions : versions.filter(isLive),
    }),
  }),
});

const RegistryEntryConnection = connectionOf(RegistryEntryRef);

builder.queryFields((t) => ({
  registryEntries: t.field({
    type: RegistryEntryConnection,
    role: "viewer",
    description:
      "One entry per id: the workspace's own, and those of _shared that they do not hide.",
    args: {
      kind: t.arg({ type: RegistryKindRef, required: true }),
      search: t.arg.string(),
      ...pageArgs(t.arg),
    },
    resolve: (_, { kind, ...request }, { engine, actor }) =>
      listEntries(engine, actor, kind, request),
  }),
  registryEntry: t.field({
    type: RegistryEntryRef,
    nullable: true,
    role: "viewer",
    description: "Null when the id has no live version.",
    args: {
      kind: t.arg({ type: RegistryKindRef, required: true }),
      name: t.arg.string({ required: true }),
      includeDeleted: t.arg.boolean({ description: "Also an id whose versions are all deleted." }),
    },
    resolve: (_, { kind, name, includeDeleted }, { engine, actor }) =>
      getEntry(engine, actor, kind, name, includeDeleted ?? false),
  }),
}));
