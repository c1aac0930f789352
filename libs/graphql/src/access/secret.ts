import { deleteSecret, listSecrets, type SecretSummary, setSecret } from "@scorecast/engine";
import { builder } from "../builder.ts";
import { resultOf } from "../problem.ts";

const WorkspaceSecret = builder.objectRef<SecretSummary>("WorkspaceSecret").implement({
  fields: (t) => ({
    name: t.exposeString("name"),
    origins: t.exposeStringList("origins", {
      description:
        'Where a shared server may send it; "command" means command harnesses. Empty: the provider\'s own.',
    }),
    updatedAt: t.expose("updatedAt", { type: "DateTime" }),
  }),
});

const Deleted = builder.objectRef<{ name: string }>("SecretDeleted").implement({
  fields: (t) => ({ name: t.exposeString("name") }),
});

builder.queryField("secrets", (t) =>
  t.field({
    type: [WorkspaceSecret],
    role: "member",
    resolve: (_, __, { engine, actor }) => listSecrets(engine, actor),
  }),
);

builder.mutationFields((t) => ({
  secretSet: t.field({
    type: resultOf("SecretSetResult", WorkspaceSecret, ["InvalidSpec"]),
    role: "admin",
    args: {
      name: t.arg.string({ required: true }),
      value: t.arg.string({ required: true }),
      origins: t.arg.stringList({ description: "Left out: a secret that exists keeps its own." }),
    },
    resolve: (_, secret, { engine, actor }) => setSecret(engine, actor, secret),
  }),
  secretDelete: t.field({
    type: resultOf("SecretDeleteResult", Deleted, ["EntryNotFound"]),
    role: "admin",
    args: { name: t.arg.string({ required: true }) },
    resolve: (_, { name }, { engine, actor }) => deleteSecret(engine, actor, name),
  }),
}));
