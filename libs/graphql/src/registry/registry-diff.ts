import { EntryNotFound } from "@scorecast/core";
import {
  type CaseChanges,
  type ChangedCase,
  diffVersions,
  type FieldChange,
  kindOfChange,
  listChangedCases,
  type VersionDiff,
} from "@scorecast/engine";
import { builder } from "../builder.ts";
import { connectionOf, pageArgs } from "../connection.ts";
import { CaseChangeKindEnum, DatasetCaseRef } from "./dataset-case.ts";
import { RegistryKindRef } from "./registry-kind.ts";
import { RegistryVersionRef } from "./registry-version.ts";

const FieldChangeRef = builder.objectRef<FieldChange>("RegistryFieldChange").implement({
  fields: (t) => ({
    path: t.exposeString("path"),
    from: t.expose("from", {
      type: "JSON",
      nullable: true,
      description: "Null when it was added.",
    }),
    to: t.expose("to", { type: "JSON", nullable: true, description: "Null when it was removed." }),
  }),
});

const ChangedCaseRef = builder.objectRef<ChangedCase>("DatasetCaseChange").implement({
  fields: (t) => ({
    change: t.field({
      type: CaseChangeKindEnum,
      resolve: ({ before, after }) => kindOfChange(before, after),
    }),
    before: t.expose("before", {
      type: DatasetCaseRef,
      nullable: true,
      description: "Null when it was added.",
    }),
    after: t.expose("after", {
      type: DatasetCaseRef,
      nullable: true,
      description: "Null when it was removed.",
    }),
  }),
});

const ChangedCaseConnection = connectionOf(ChangedCaseRef);

const CaseChangesRef = builder.objectRef<CaseChanges>("DatasetCaseChanges").implement({
  description: "Cases are paired by id, or by content where the ids are only row numbers.",
  fields: (t) => ({
    added: t.exposeInt("added"),
    removed: t.exposeInt("removed"),
    changed: t.exposeInt("changed"),
    addedIds: t.exposeStringList("addedIds", { description: "The first few of each." }),
    removedIds: t.exposeStringList("removedIds"),
    changedIds: t.exposeStringList("changedIds"),
    list: t.field({
      type: ChangedCaseConnection,
      description: "All of them: those added or changed in their order, then those removed.",
      args: { change: t.arg({ type: CaseChangeKindEnum }), ...pageArgs(t.arg) },
      resolve: (changes, request, { engine }) => listChangedCases(engine, changes, request),
    }),
  }),
});

const RegistryDiff = builder.objectRef<VersionDiff>("RegistryDiff").implement({
  fields: (t) => ({
    from: t.expose("from", { type: RegistryVersionRef }),
    to: t.expose("to", { type: RegistryVersionRef }),
    changes: t.expose("changes", { type: [FieldChangeRef] }),
    cases: t.expose("cases", {
      type: CaseChangesRef,
      nullable: true,
      description: "Datasets only.",
    }),
  }),
});

builder.queryField("registryDiff", (t) =>
  t.field({
    type: RegistryDiff,
    nullable: true,
    role: "viewer",
    description: "Between two refs. Null when either does not resolve.",
    args: {
      kind: t.arg({ type: RegistryKindRef, required: true }),
      from: t.arg.string({ required: true }),
      to: t.arg.string({ required: true }),
    },
    resolve: (_, { kind, ...refs }, { engine, actor }) =>
      diffVersions(engine, actor, kind, refs).catch((error: unknown) => {
        if (error instanceof EntryNotFound) return null;
        throw error;
      }),
  }),
);
