import { graphql, unwrap } from "@scorecast/client";
import { CreateWorkspace, SetJudgeModel, Workspaces } from "@scorecast/client/operations/settings";
import { table } from "../report/blocks.ts";
import { moment } from "../report/words.ts";
import { ask } from "../session.ts";
import { type JsonFlag, note, print } from "../terminal/output.ts";

const Viewer = graphql(`
  query Viewer { viewer { name role operator mode workspace { id defaultJudgeModel } } }
`);

export async function show(flags: JsonFlag): Promise<void> {
  const { viewer } = await ask(Viewer, {});
  const { workspace, name, role, mode } = viewer;
  const row = [
    workspace.id,
    name,
    role.toLowerCase(),
    mode.toLowerCase(),
    workspace.defaultJudgeModel ?? "",
  ];
  print(flags, viewer, [table(["Workspace", "Key", "Role", "Mode", "Default judge model"], [row])]);
}

export async function list(flags: JsonFlag): Promise<void> {
  const { workspaces } = await ask(Workspaces, {});
  const rows = workspaces.map((each) => [
    each.id,
    each.defaultJudgeModel ?? "",
    moment(each.createdAt),
  ]);
  print(flags, workspaces, [table(["Workspace", "Default judge model", "Created"], rows)]);
}

export async function create(id: string, flags: JsonFlag): Promise<void> {
  const { workspaceCreate } = await ask(CreateWorkspace, { id });
  const { workspace, adminKey } = unwrap(workspaceCreate, "WorkspaceCreated");
  note(`Created the workspace "${id}". Its admin key is shown only this once.`);
  print(flags, { workspace, adminKey }, adminKey);
}

export async function update(flags: JsonFlag & { defaultJudgeModel: string }): Promise<void> {
  const { workspaceUpdate } = await ask(SetJudgeModel, { model: flags.defaultJudgeModel || null });
  const workspace = unwrap(workspaceUpdate, "Workspace");
  const model = workspace.defaultJudgeModel ?? "none";
  print(flags, workspace, `The default judge model of "${workspace.id}" is now ${model}.`);
}
