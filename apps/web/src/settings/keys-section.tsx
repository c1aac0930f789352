import { graphql, unwrap } from "@scorecast/client";
import { RevokeKey } from "@scorecast/client/operations/settings";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useQuery } from "urql";
import { formatCode } from "../lib/format.ts";
import { refresh } from "../lib/refresh.ts";
import { useViewer } from "../shell/viewer.tsx";
import {
  ActionDialog,
  Badge,
  Button,
  EmptyNote,
  ErrorNotice,
  Notice,
  Section,
  Table,
  TableSkeleton,
  Td,
  Th,
  TimeAgo,
  Tr,
} from "../ui/index.ts";
import { CreateKeyDialog } from "./create-key-dialog.tsx";
import { NewKeyDialog } from "./new-key-dialog.tsx";

const Keys = graphql(
  `query Keys { keys { id name role owner createdAt revokedAt lockoutWarning } }`,
);

export function KeysSection() {
  const [{ data, error }] = useQuery({ query: Keys });
  const [creating, setCreating] = useState(false);
  const [secret, setSecret] = useState<string | null>(null);
  const [revoking, setRevoking] = useState<{ id: string; name: string } | null>(null);
  const { isAdmin } = useViewer();
  const lockoutWarning = data?.keys.find(({ id }) => id === revoking?.id)?.lockoutWarning;
  const owned = isAdmin && data?.keys.some(({ owner }) => owner);
  return (
    <Section
      title={isAdmin ? "Keys" : "Your keys"}
      description={
        isAdmin
          ? "Each lets one person or service into this workspace, with a role."
          : "Each lets the command line or a script act as you in this workspace."
      }
      actions={
        <Button icon={Plus} onClick={() => setCreating(true)}>
          New key
        </Button>
      }
    >
      <ErrorNotice error={error} retry={refresh} />
      {!data && !error && <TableSkeleton rows={2} />}
      {data?.keys.length === 0 && (
        <EmptyNote>
          No keys yet. Create one for each use, so that each can be revoked alone.
        </EmptyNote>
      )}
      {data && data.keys.length > 0 && (
        <Table label="Keys">
          <thead>
            <tr>
              <Th>Name</Th>
              <Th>Role</Th>
              {owned && <Th>Owner</Th>}
              <Th numeric className="@max-xl:hidden">
                Created
              </Th>
              <Th className="w-36 @max-xl:w-0">
                <span className="sr-only">Actions</span>
              </Th>
            </tr>
          </thead>
          <tbody>
            {data.keys.map((key) => (
              <Tr key={key.id} className={key.revokedAt ? "text-muted" : undefined}>
                <Td className="w-2/5 max-w-0 truncate font-medium">{key.name}</Td>
                <Td>{formatCode(key.role)}</Td>
                {owned && (
                  <Td className="wrap-anywhere text-muted">{key.owner ?? "The workspace"}</Td>
                )}
                <Td numeric className="text-muted @max-xl:hidden">
                  <TimeAgo at={key.createdAt} />
                </Td>
                <Td numeric>
                  {key.revokedAt ? (
                    <Badge>Revoked</Badge>
                  ) : (
                    <Button
                      size="sm"
                      variant="ghost"
                      aria-label={`Revoke ${key.name}`}
                      onClick={() => {
                        // Other admins may have left since the page opened.
                        refresh();
                        setRevoking(key);
                      }}
                    >
                      Revoke
                    </Button>
                  )}
                </Td>
              </Tr>
            ))}
          </tbody>
        </Table>
      )}
      {creating && <CreateKeyDialog onCreated={setSecret} onClose={() => setCreating(false)} />}
      {secret && !creating && (
        <NewKeyDialog title="Your new key" secret={secret} onClose={() => setSecret(null)} />
      )}
      {revoking && (
        <ActionDialog
          danger
          title={`Revoke ${revoking.name}?`}
          description="Whoever uses it is signed out at once. This cannot be undone."
          submit="Revoke key"
          onClose={() => setRevoking(null)}
          action={async (mutate) => {
            unwrap((await mutate(RevokeKey, { id: revoking.id })).keyRevoke, "ApiKey");
          }}
        >
          {lockoutWarning && <Notice tone="warn">{lockoutWarning}</Notice>}
        </ActionDialog>
      )}
    </Section>
  );
}
