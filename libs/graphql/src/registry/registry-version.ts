import type { ObjectRef } from "@pothos/core";
import type { RegistryKind } from "@scorecast/core";
import {
  deleteVersion,
  getVersion,
  getVersions,
  isDefaultJudgeModel,
  isShared,
  listScorecards,
  type VersionRow,
  versionsUsing,
} from "@scorecast/engine";
import { builder, type Types } from "../builder.ts";
import { pageArgs } from "../connection.ts";
import { batched, entity } from "../entity.ts";
import { resultOf } from "../problem.ts";
import { ScorecardConnection } from "../scorecards/scorecard.ts";
import { capital } from "../spec-types.ts";
import { forEachKind, RegistryKindRef, specTypes } from "./registry-kind.ts";

const typeName = (kind: RegistryKind) => `${capital(kind)}Version`;

export const RegistryVersionRef = builder.interfaceRef<VersionRow>("RegistryVersion");

export const versionRefs = forEachKind((kind) => {
  const ref = builder.objectRef<VersionRow>(typeName(kind));
  ref.implement({ interfaces: [RegistryVersionRef] });
  entity(ref, {
    role: "viewer",
    load: async (ids, { engine, actor }) =>
      (await getVersions(engine, actor, ids)).filter((row) => row.kind === kind),
    idOf: ({ id }) => id,
  });
  // A dataset's content is its cases.
  if (kind !== "dataset") {
    builder.objectField(ref, "content", (t) =>
      t.field({
        type: specTypes[kind].output() as "JSON",
        description: "The same as spec, typed.",
        resolve: ({ content }) => content,
      }),
    );
  }
  return ref;
}) as { [K in RegistryKind]: ObjectRef<Types, VersionRow<K>> };

const loadUsers = batched((versions: readonly VersionRow[], { engine, actor }) =>
  versionsUsing(engine, actor, versions),
);

RegistryVersionRef.implement({
  resolveType: ({ kind }) => typeName(kind),
  fields: (t) => ({
    id: t.exposeID("id", { description: "Unique across kinds and workspaces." }),
    name: t.exposeString("name", { description: "The id that the user chose." }),
    version: t.exposeString("version"),
    tags: t.exposeStringList("versionTags", {
      description: "Its version tags. Descriptive tags are in spec.",
    }),
    kind: t.expose("kind", { type: RegistryKindRef }),
    description: t.string({ nullable: true, resolve: ({ content }) => content.description }),
    spec: t.field({
      type: "JSON",
      description: "The content as it was registered, less id and version.",
      resolve: ({ content }) => content,
    }),
    shared: t.boolean({ resolve: (version, _, { actor }) => isShared(actor, version) }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    createdBy: t.exposeString("createdBy"),
    deletedAt: t.expose("deletedAt", {
      type: "DateTime",
      nullable: true,
      description: "Null while it is live.",
    }),
    usedByJudges: t.field({
      type: [versionRefs.judge],
      description: "Live judge versions that refer to it.",
      resolve: async (version, _, context) =>
        (await loadUsers(version, context)).filter(
          (user): user is VersionRow<"judge"> => user.kind === "judge",
        ),
    }),
    usedBy: t.field({
      type: [RegistryVersionRef],
      description:
        "Live versions of any kind that refer to it. A dataset does so by its cases' graders.",
      resolve: (version, _, context) => loadUsers(version, context),
    }),
    isDefaultJudgeModel: t.boolean({
      description: "The workspace's default judge model resolves to it.",
      resolve: (version, _, { engine, actor }) => isDefaultJudgeModel(engine, actor, version),
    }),
    usedByScorecards: t.field({
      type: ScorecardConnection,
      args: pageArgs(t.arg),
      resolve: ({ id }, page, { engine, actor }) =>
        listScorecards(engine, actor, { versionId: id }, page),
    }),
  }),
});

builder.queryField("registryVersion", (t) =>
  t.field({
    type: RegistryVersionRef,
    nullable: true,
    role: "viewer",
    description: "The version that a ref (id, id@1.2.0, id@tag) resolves to.",
    args: {
      kind: t.arg({ type: RegistryKindRef, required: true }),
      ref: t.arg.string({ required: true }),
    },
    resolve: (_, { kind, ref }, { engine, actor }) => getVersion(engine, actor, kind, ref),
  }),
);

const Deleted = builder.objectRef<VersionRow>("RegistryVersionDeleted").implement({
  fields: (t) => ({
    version: t.field({ type: RegistryVersionRef, resolve: (version) => version }),
  }),
});

builder.mutationField("registryVersionDelete", (t) =>
  t.field({
    type: resultOf("RegistryVersionDeleteResult", Deleted, ["EntryNotFound", "InvalidSpec"]),
    role: "member",
    description: "Leaves a tombstone and drops its tags. The ref names an exact version.",
    args: {
      kind: t.arg({ type: RegistryKindRef, required: true }),
      ref: t.arg.string({ required: true }),
    },
    resolve: (_, { kind, ref }, { engine, actor }) => deleteVersion(engine, actor, kind, ref),
  }),
);
