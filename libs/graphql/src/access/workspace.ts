import {
  createWorkspace,
  listWorkspaces,
  updateWorkspace,
  type WorkspaceRow,
} from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { resultOf } from "../problem.ts";

export const WorkspaceRef = builder.objectRef<WorkspaceRow>("Workspace").implement({
  fields: (t) => ({
    id: t.exposeID("id"),
    defaultJudgeModel: t.exposeString(
      "defaultJudgeModel",
      orNull("For inline judges. Null: a run must name its own."),
    ),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

const Created = builder
  .objectRef<Awaited<ReturnType<typeof createWorkspace>>>("WorkspaceCreated")
  .implement({
    fields: (t) => ({
      workspace: t.expose("workspace", { type: WorkspaceRef }),
      adminKey: t.exposeString("adminKey", {
        description: "Its first admin key, shown only this once.",
      }),
    }),
  });

builder.queryField("workspaces", (t) =>
  t.field({
    type: [WorkspaceRef],
    role: "operator",
    description: "The operator's alone.",
    resolve: (_, __, { engine, actor }) => listWorkspaces(engine, actor),
  }),
);

builder.mutationFields((t) => ({
  workspaceCreate: t.field({
    type: resultOf("WorkspaceCreateResult", Created, ["InvalidSpec", "InvalidState"]),
    role: "operator",
    args: { id: t.arg.string({ required: true }) },
    resolve: (_, { id }, { engine, actor }) => createWorkspace(engine, actor, id),
  }),
  workspaceUpdate: t.field({
    type: resultOf("WorkspaceUpdateResult", WorkspaceRef, ["InvalidSpec"]),
    role: "admin",
    args: {
      defaultJudgeModel: t.arg.string({
        description: "A ref to a model, or provider:name. Null clears it.",
      }),
    },
    resolve: (_, changes, { engine, actor }) => updateWorkspace(engine, actor, changes),
  }),
}));
