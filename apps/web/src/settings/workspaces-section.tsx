import { unwrap } from "@scorecast/client";
import { CreateWorkspace, Workspaces } from "@scorecast/client/operations/settings";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useQuery } from "urql";
import { refresh } from "../lib/refresh.ts";
import { useAction } from "../lib/use-action.ts";
import { switchWorkspace } from "../shell/session.ts";
import { useViewer } from "../shell/viewer.tsx";
import {
  ActionDialog,
  Button,
  EmptyNote,
  ErrorNotice,
  Field,
  Input,
  Section,
  Table,
  TableSkeleton,
  Td,
  Th,
  TimeAgo,
  Tr,
} from "../ui/index.ts";
import { NewKeyDialog } from "./new-key-dialog.tsx";

export function WorkspacesSection({ personal }: { personal: boolean }) {
  const [{ data, error }] = useQuery({ query: Workspaces, pause: personal });
  const [id, setId] = useState<string | null>(null);
  const [created, setCreated] = useState<{ id: string; adminKey: string } | null>(null);
  const { viewer } = useViewer();
  const entering = useAction();
  return (
    <Section
      title="Workspaces"
      description="Each has its own registry, scorecards, keys and secrets."
      actions={
        !personal && (
          <Button icon={Plus} onClick={() => setId("")}>
            New workspace
          </Button>
        )
      }
    >
      <ErrorNotice error={error} retry={refresh} />
      <ErrorNotice error={entering.error} />
      {personal && (
        <EmptyNote>
          A personal server has one workspace. For more, start it with{" "}
          <code className="text-xs">scorecast serve --shared</code>.
        </EmptyNote>
      )}
      {!personal && !data && !error && <TableSkeleton rows={2} />}
      {data && (
        <Table label="Workspaces">
          <thead>
            <tr>
              <Th>Id</Th>
              <Th>Default judge model</Th>
              <Th numeric>Created</Th>
              <Th className="w-36 @max-xl:w-0">
                <span className="sr-only">Actions</span>
              </Th>
            </tr>
          </thead>
          <tbody>
            {data.workspaces.map((workspace) => (
              <Tr key={workspace.id}>
                <Td className="w-2/5 max-w-0 truncate font-medium">{workspace.id}</Td>
                <Td className="wrap-anywhere text-muted">
                  {workspace.defaultJudgeModel ?? "None"}
                </Td>
                <Td numeric className="text-muted">
                  <TimeAgo at={workspace.createdAt} />
                </Td>
                <Td numeric>
                  {workspace.id !== viewer?.workspace.id && (
                    <Button
                      size="sm"
                      variant="ghost"
                      aria-label={`Enter ${workspace.id}`}
                      onClick={() => entering.run(() => switchWorkspace(workspace.id))}
                    >
                      Enter
                    </Button>
                  )}
                </Td>
              </Tr>
            ))}
          </tbody>
        </Table>
      )}
      {id !== null && (
        <ActionDialog
          title="New workspace"
          description="You get its first admin key, to hand to the team that will use it."
          submit="Create workspace"
          onClose={() => setId(null)}
          action={async (mutate) => {
            const result = await mutate(CreateWorkspace, { id: id.trim() });
            setCreated({
              id: id.trim(),
              adminKey: unwrap(result.workspaceCreate, "WorkspaceCreated").adminKey,
            });
          }}
        >
          <Field label="Id">
            <Input required value={id} onChange={({ target }) => setId(target.value)} />
          </Field>
        </ActionDialog>
      )}
      {created && id === null && (
        <NewKeyDialog
          title={`The admin key of ${created.id}`}
          secret={created.adminKey}
          onClose={() => setCreated(null)}
        />
      )}
    </Section>
  );
}
