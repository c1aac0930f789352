import {
  actIn,
  listMembers,
  lockoutWarning,
  type MemberRow,
  removeMember,
  setMember,
} from "@scorecast/engine";
import { builder } from "../builder.ts";
import { resultOf } from "../problem.ts";
import { WorkspaceRoleRef } from "./api-key.ts";

const Kind = builder.enumType("WorkspaceMemberKind", {
  values: { EMAIL: { value: "email" }, GROUP: { value: "group" } } as const,
});

const Member = builder.objectRef<MemberRow>("WorkspaceMember").implement({
  description: "Lets in whoever signs in with this verified address, or as one of this group.",
  fields: (t) => ({
    kind: t.expose("kind", { type: Kind }),
    name: t.exposeString("name", { description: "The address, or the group." }),
    role: t.expose("role", { type: WorkspaceRoleRef }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    lockoutWarning: t.string({
      nullable: true,
      description: "What to say before it is removed or lowered. Null unless it is the last admin.",
      resolve: (member, _, { engine }) => lockoutWarning(engine, member),
    }),
  }),
});

const Result = resultOf("WorkspaceMemberResult", Member, ["InvalidSpec", "EntryNotFound"]);
const elsewhere = { description: "The operator may name another workspace." };

builder.queryField("members", (t) =>
  t.field({
    type: [Member],
    role: "admin",
    args: { workspace: t.arg.string(elsewhere) },
    resolve: async (_, { workspace }, { engine, actor }) =>
      listMembers(engine, await actIn(engine, actor, workspace)),
  }),
);

builder.mutationFields((t) => {
  const named = () => ({
    kind: t.arg({ type: Kind, required: true }),
    name: t.arg.string({ required: true }),
    workspace: t.arg.string(elsewhere),
  });
  return {
    memberSet: t.field({
      type: Result,
      role: "admin",
      description: "Adds a member, or changes the role of one.",
      args: { ...named(), role: t.arg({ type: WorkspaceRoleRef, required: true }) },
      resolve: async (_, { workspace, ...member }, { engine, actor }) =>
        setMember(engine, await actIn(engine, actor, workspace), member),
    }),
    memberRemove: t.field({
      type: Result,
      role: "admin",
      description: "Whoever has no other way in loses their sessions, keys and subscriptions here.",
      args: named(),
      resolve: async (_, { workspace, ...member }, { engine, actor }) =>
        removeMember(engine, await actIn(engine, actor, workspace), member),
    }),
  };
});
