import { moveTag, removeTag, type TagChangeRow, tagHistory, tagsOf } from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { resultOf } from "../problem.ts";
import { RegistryEntryRef } from "./registry-entry.ts";
import { RegistryKindRef } from "./registry-kind.ts";
import { RegistryVersionRef } from "./registry-version.ts";

const VersionTag = builder.objectRef<{ tag: string; version: string }>("VersionTag").implement({
  fields: (t) => ({ tag: t.exposeString("tag"), version: t.exposeString("version") }),
});

const VersionTagChange = builder.objectRef<TagChangeRow>("VersionTagChange").implement({
  fields: (t) => ({
    tag: t.exposeString("tag"),
    from: t.exposeString("from", orNull("Null for a new tag.")),
    to: t.exposeString("to", orNull("Null when it was removed.")),
    by: t.exposeString("by"),
    at: t.expose("at", { type: "DateTime" }),
  }),
});

builder.objectFields(RegistryEntryRef, (t) => ({
  versionTags: t.field({ type: [VersionTag], resolve: (entry) => tagsOf(entry) }),
  tagHistory: t.field({
    type: [VersionTagChange],
    description: "Newest first.",
    args: { first: t.arg.int() },
    resolve: (entry, { first }, { engine }) => tagHistory(engine, entry, first),
  }),
}));

const MoveInput = builder.inputType("VersionTagMoveInput", {
  fields: (t) => ({
    kind: t.field({ type: RegistryKindRef, required: true }),
    ref: t.string({ required: true, description: "The version to put the tag on." }),
    tag: t.string({ required: true }),
    expectedVersion: t.string({ description: "Fail unless the tag is on this version now." }),
    expectNew: t.boolean({ description: "Fail if the tag is on another version now." }),
  }),
});

const Moved = builder.objectRef<Awaited<ReturnType<typeof moveTag>>>("VersionTagMoved").implement({
  fields: (t) => ({
    version: t.expose("version", { type: RegistryVersionRef }),
    previousVersion: t.exposeString("previousVersion", orNull("Null for a new tag.")),
    warnings: t.exposeStringList("warnings", {
      description: "What bears on the kappa that let a protected tag move.",
    }),
  }),
});

const Removed = builder.objectRef<{ previousVersion: string }>("VersionTagRemoved").implement({
  fields: (t) => ({ previousVersion: t.exposeString("previousVersion") }),
});

builder.mutationFields((t) => ({
  versionTagMove: t.field({
    type: resultOf("VersionTagMoveResult", Moved, ["TagConflict", "EntryNotFound", "InvalidSpec"]),
    role: "member",
    args: { input: t.arg({ type: MoveInput, required: true }) },
    resolve: (_, { input }, { engine, actor }) => moveTag(engine, actor, input),
  }),
  versionTagRemove: t.field({
    type: resultOf("VersionTagRemoveResult", Removed, [
      "TagConflict",
      "EntryNotFound",
      "InvalidSpec",
    ]),
    role: "member",
    args: {
      kind: t.arg({ type: RegistryKindRef, required: true }),
      name: t.arg.string({ required: true }),
      tag: t.arg.string({ required: true }),
      expectedVersion: t.arg.string(),
    },
    resolve: (_, request, { engine, actor }) => removeTag(engine, actor, request),
  }),
}));
