import type { ObjectRef } from "@pothos/core";
import {
  applyBundle,
  applyEdit,
  getVersion,
  kinds,
  type Registered,
  registerEntry,
  type Validation,
  type VersionRow,
  validateBundle,
  validateEntry,
} from "@scorecast/engine";
import { builder, type Types } from "../builder.ts";
import { resultOf, SpecIssueRef } from "../problem.ts";
import { capital } from "../spec-types.ts";
import { specTypes } from "./registry-kind.ts";
import { RegistryVersionRef, versionRefs } from "./registry-version.ts";

const SpecValidation = builder.objectRef<Validation>("SpecValidation").implement({
  fields: (t) => ({
    valid: t.exposeBoolean("valid"),
    issues: t.expose("issues", { type: [SpecIssueRef] }),
    warnings: t.expose("warnings", { type: [SpecIssueRef] }),
  }),
});

const BundleApplied = builder.objectRef<Registered>("BundleApplied").implement({
  fields: (t) => ({
    versions: t.expose("versions", { type: [RegistryVersionRef] }),
    warnings: t.expose("warnings", { type: [SpecIssueRef] }),
  }),
});

builder.queryField("bundleValidate", (t) =>
  t.field({
    type: SpecValidation,
    role: "viewer",
    description: "A dry run of bundleApply. Paths read like judges[0].rubric.",
    args: { bundle: t.arg({ type: "JSON", required: true }) },
    resolve: (_, { bundle }, { engine, actor }) => validateBundle(engine, actor, bundle),
  }),
);

builder.mutationField("bundleApply", (t) =>
  t.field({
    type: resultOf("BundleApplyResult", BundleApplied, ["InvalidSpec", "VersionConflict"]),
    role: "member",
    description:
      "Registers the entries of an eval file, datasets with inline cases, all or nothing.",
    args: {
      bundle: t.arg({ type: "JSON", required: true }),
      basedOn: t.arg.string({
        description:
          "For an edit of one entry: the newest version that its author has seen. A newer release is a VersionConflict, and content that only an older version holds gets a new one.",
      }),
    },
    resolve: (_, { bundle, basedOn }, { engine, actor }) =>
      basedOn == null
        ? applyBundle(engine, actor, bundle)
        : applyEdit(engine, actor, bundle, basedOn),
  }),
);

// The same for one entry, typed: rubricVersion, rubricValidate, rubricRegister, and alike for each kind.
for (const kind of kinds) {
  const { input, read } = specTypes[kind];
  const versionRef = versionRefs[kind] as ObjectRef<Types, VersionRow>;
  const EntryRegistered = builder
    .objectRef<Awaited<ReturnType<typeof registerEntry>>>(`${capital(kind)}Registered`)
    .implement({
      fields: (t) => ({
        version: t.expose("version", { type: versionRef }),
        warnings: t.expose("warnings", { type: [SpecIssueRef] }),
      }),
    });

  builder.queryFields((t) => ({
    [`${kind}Version`]: t.field({
      type: versionRef,
      nullable: true,
      role: "viewer",
      description: "Null when the ref does not resolve.",
      args: { ref: t.arg.string({ required: true }) },
      resolve: (_, { ref }, { engine, actor }) => getVersion(engine, actor, kind, ref),
    }),
    [`${kind}Validate`]: t.field({
      type: SpecValidation,
      role: "viewer",
      description: `A dry run of ${kind}Register.`,
      args: { input: t.arg({ type: input(), required: true }) },
      resolve: (_, args, { engine, actor }) => validateEntry(engine, actor, kind, read(args.input)),
    }),
  }));

  builder.mutationField(`${kind}Register`, (t) =>
    t.field({
      type: resultOf(`${capital(kind)}RegisterResult`, EntryRegistered, [
        "InvalidSpec",
        "VersionConflict",
      ]),
      role: "member",
      args: { input: t.arg({ type: input(), required: true }) },
      resolve: (_, args, { engine, actor }) => registerEntry(engine, actor, kind, read(args.input)),
    }),
  );
}
