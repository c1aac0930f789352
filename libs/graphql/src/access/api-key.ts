import {
  type ApiKeyRow,
  actIn,
  createKey,
  listKeys,
  lockoutWarning,
  type NewKey,
  ownerOf,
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
    owner: t.string({
      nullable: true,
      description: "The person whom it acts as. Null for a service key, which is the workspace's.",
      resolve: (key, _, { engine }) => ownerOf(engine, key),
    }),
    lockoutWarning: t.string({
      nullable: true,
      description: "What to tell someone before they revoke it. Null unless it is the last admin.",
      resolve: (key, _, { engine }) => lockoutWarning(engine, key),
    }),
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
    role: "viewer",
    description: "For an admin, all. For any other person, their own. Other keys may not ask.",
    resolve: (_, __, { engine, actor }) => listKeys(engine, actor),
  }),
);

builder.mutationFields((t) => ({
  keyCreate: t.field({
    type: resultOf("KeyCreateResult", Created, ["InvalidSpec", "EntryNotFound"]),
    role: "viewer",
    description:
      "A person gets a key of their own, with at most their role. Any other key takes an admin. workspace: the operator may name another one, _shared included.",
    args: {
      name: t.arg.string({ required: true }),
      role: t.arg({ type: WorkspaceRoleRef, required: true }),
      workspace: t.arg.string(),
      service: t.arg.boolean({
        description: "True: it is the workspace's, and outlives its maker.",
      }),
    },
    resolve: async (_, { workspace, ...key }, { engine, actor }) =>
      createKey(engine, await actIn(engine, actor, workspace), key),
  }),
  keyRevoke: t.field({
    type: resultOf("KeyRevokeResult", ApiKey, ["EntryNotFound"]),
    role: "viewer",
    description:
      "For an admin, or the key's owner. Ends its sessions, sign-in links and open subscriptions too.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, { engine, actor }) => revokeKey(engine, actor, id),
  }),
}));
