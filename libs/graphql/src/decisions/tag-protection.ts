import { protectionsOf, protectTag, type TagProtection, unprotectTag } from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { resultOf } from "../problem.ts";
import { RegistryEntryRef } from "../registry/registry-entry.ts";

const ProtectionRef = builder.objectRef<TagProtection>("VersionTagProtection").implement({
  description: "The tag moves only to a version with exact refs whose kappa reaches the bar.",
  fields: (t) => ({
    tag: t.exposeString("tag"),
    dataset: t.exposeString("dataset"),
    minKappa: t.exposeFloat("minKappa"),
    minLabels: t.exposeInt("minLabels"),
    criterion: t.exposeString("criterion", orNull("Null for the judge's overall score.")),
  }),
});

builder.objectField(RegistryEntryRef, "protections", (t) =>
  t.field({
    type: [ProtectionRef],
    description: "Only a judge has any.",
    resolve: (entry, _args, { engine }) => protectionsOf(engine, entry),
  }),
);

const ProtectInput = builder.inputType("VersionTagProtectInput", {
  fields: (t) => ({
    judge: t.string({ required: true }),
    tag: t.string({ required: true }),
    dataset: t.string({ required: true, description: "An id: labels serve all its versions." }),
    minKappa: t.float({ required: true }),
    minLabels: t.int({ required: true }),
    criterion: t.string(),
    expectNew: t.boolean({ description: "Fail if the tag is protected already." }),
  }),
});

const ProtectResult = resultOf("VersionTagProtectResult", ProtectionRef, [
  "InvalidSpec",
  "EntryNotFound",
]);

builder.mutationFields((t) => ({
  versionTagProtect: t.field({
    type: ProtectResult,
    role: "admin",
    description: "Sets the bar for later moves. The tag stays where it is.",
    args: { input: t.arg({ type: ProtectInput, required: true }) },
    resolve: (_root, { input }, { engine, actor }) => protectTag(engine, actor, input),
  }),
  versionTagUnprotect: t.field({
    type: ProtectResult,
    role: "admin",
    description: "Answers with the protection that it lifted.",
    args: { judge: t.arg.string({ required: true }), tag: t.arg.string({ required: true }) },
    resolve: (_root, args, { engine, actor }) => unprotectTag(engine, actor, args),
  }),
}));
