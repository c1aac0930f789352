import {
  type Draft,
  type DraftChange,
  discardDraft,
  draftOf,
  editDraft,
  listDraftChanges,
  publishDraft,
  type RegistryEntry,
} from "@scorecast/engine";
import { builder } from "../builder.ts";
import { connectionOf, pageArgs } from "../connection.ts";
import { resultOf } from "../problem.ts";
import { CaseChangeKindEnum, DatasetCaseRef } from "./dataset-case.ts";
import { RegistryEntryRef } from "./registry-entry.ts";
import { versionRefs } from "./registry-version.ts";

const ChangeRef = builder.objectRef<DraftChange>("DatasetDraftChange").implement({
  fields: (t) => ({
    caseId: t.exposeString("caseId"),
    change: t.expose("change", { type: CaseChangeKindEnum }),
    before: t.expose("before", {
      type: DatasetCaseRef,
      nullable: true,
      description: "In the draft's base. Null when that lacks it.",
    }),
    after: t.expose("data", { type: "JSON", nullable: true, description: "Null when removed." }),
    changedBy: t.exposeString("changedBy"),
    conflict: t.exposeBoolean("conflict", {
      description: "A later version changed this case too. Edit it again, or discard the change.",
    }),
  }),
});

const ChangeConnection = connectionOf(ChangeRef);

const DraftRef = builder.objectRef<Draft>("DatasetDraft").implement({
  description: "The changes to a dataset that are not a version yet. A workspace shares them.",
  fields: (t) => ({
    base: t.expose("base", { type: versionRefs.dataset, description: "The latest version." }),
    revision: t.exposeString("revision", { description: "Differs after any change." }),
    changeCount: t.int({ resolve: ({ changes }) => changes.length }),
    changes: t.field({
      type: ChangeConnection,
      description: "Conflicts first, then in the order in which they were made.",
      args: pageArgs(t.arg),
      resolve: (draft, request) => listDraftChanges(draft, request),
    }),
    change: t.field({
      type: ChangeRef,
      nullable: true,
      description: "Null when the draft leaves that case alone.",
      args: { caseId: t.arg.string({ required: true }) },
      resolve: ({ changes }, args) => changes.find(({ caseId }) => caseId === args.caseId),
    }),
  }),
});

builder.objectField(RegistryEntryRef, "draft", (t) =>
  t.field({
    type: DraftRef,
    nullable: true,
    description: "Null for anything but a dataset of this workspace's own.",
    resolve: (entry, _args, { engine, actor }) =>
      entry.kind === "dataset" && entry.workspaceId === actor.workspaceId
        ? draftOf(engine, entry as RegistryEntry<"dataset">)
        : null,
  }),
);

const PublishedRef = builder
  .objectRef<Awaited<ReturnType<typeof publishDraft>>>("DatasetDraftPublished")
  .implement({ fields: (t) => ({ version: t.expose("version", { type: versionRefs.dataset }) }) });

const problems = ["InvalidSpec", "EntryNotFound", "InvalidState"] as const;
const DraftResult = resultOf("DatasetDraftResult", DraftRef, [...problems]);

builder.mutationFields((t) => ({
  datasetDraftEdit: t.field({
    type: DraftResult,
    role: "member",
    description: "Adds a case to a dataset's draft, replaces one, or removes one.",
    args: {
      name: t.arg.string({ required: true }),
      caseId: t.arg.string({ description: "The case to replace or remove. Without it, adds." }),
      case: t.arg({ type: "JSON", description: "The whole case. Without it, removes." }),
      seen: t.arg({ type: "JSON", description: "Fail unless the case is still this one." }),
    },
    resolve: (_root, edit, { engine, actor }) => editDraft(engine, actor, edit),
  }),
  datasetDraftDiscard: t.field({
    type: DraftResult,
    role: "member",
    args: {
      name: t.arg.string({ required: true }),
      caseIds: t.arg.stringList({ description: "By default all its changes." }),
      revision: t.arg.string({ description: "Fail unless the draft is still this one." }),
    },
    resolve: (_root, request, { engine, actor }) => discardDraft(engine, actor, request),
  }),
  datasetDraftPublish: t.field({
    type: resultOf("DatasetDraftPublishResult", PublishedRef, [...problems]),
    role: "member",
    description: "Makes the draft one new version, which stores only the cases that changed.",
    args: {
      name: t.arg.string({ required: true }),
      revision: t.arg.string({ description: "Fail unless the draft is still this one." }),
    },
    resolve: (_root, request, { engine, actor }) => publishDraft(engine, actor, request),
  }),
}));
