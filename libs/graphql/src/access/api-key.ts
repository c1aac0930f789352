import {
  type ApiKeyRow,
  actIn,
  createKey,
  listKeys,
  type NewKey,
  revokeKey,
} from "@scorecast/engine";
import { builder } from "../builder.ts";
import { resultOf } from "../problem.ts";

export const WorkspaceRoleRef = builder.enumType("WorkspaceRole", {
  values: {
    VIEWER: { value: "viewer" },
    MEMBER: { value: "member" },
    ADMIN: { value: "admin" },
  } as const,
});

const ApiKey = builder.objectRef<ApiKeyRow>("ApiKey").implement({
  fields: (t) => ({
    id: t.exposeID("id"),
    name: t.exposeString("name"),
    role: t.expose("role", { type: WorkspaceRoleRef }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    revokedAt: t.expose("revokedAt", {
      type: "DateTime",
      nullable: true,
      description: "Null while it works.",
    }),
  }),
});

const Created = builder.objectRef<NewKey>("KeyCreated").implement({
  fields: (t) => ({
    key: t.expose("key", { type: ApiKey }),
    secret: t.exposeString("secret", { description: "Shown only this once." }),
  }),
});

builder.queryField("keys", (t) =>
  t.field({
    type: [ApiKey],
    role: "admin",
    resolve: (_, __, { engine, actor }) => listKeys(engine, actor),
  }),
);

builder.mutationFields((t) => ({
  keyCreate: t.field({
    type: resultOf("KeyCreateResult", Created, ["InvalidSpec", "EntryNotFound"]),
    role: "admin",
    description: "workspace: the operator may name another one, _shared included.",
    args: {
      name: t.arg.string({ required: true }),
      role: t.arg({ type: WorkspaceRoleRef, required: true }),
      workspace: t.arg.string(),
    },
    resolve: async (_, { workspace, ...key }, { engine, actor }) =>
      createKey(engine, await actIn(engine, actor, workspace), key),
  }),
  keyRevoke: t.field({
    type: resultOf("KeyRevokeResult", ApiKey, ["EntryNotFound"]),
    role: "admin",
    description: "Ends its sessions, sign-in links and open subscriptions too.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, { engine, actor }) => revokeKey(engine, actor, id),
  }),
}));
