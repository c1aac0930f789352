import { unwrap } from "@scorecast/client";
import { DeleteSecret, Secrets } from "@scorecast/client/operations/settings";
import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useQuery } from "urql";
import { refresh } from "../lib/refresh.ts";
import {
  ActionDialog,
  Button,
  EmptyNote,
  ErrorNotice,
  IconButton,
  Section,
  Table,
  TableSkeleton,
  Td,
  Th,
  TimeAgo,
  Tr,
} from "../ui/index.ts";
import { commandOrigin, SecretDialog } from "./secret-dialog.tsx";

const describe = (origins: string[]) =>
  origins.map((origin) => (origin === commandOrigin ? "command harnesses" : origin)).join(", ") ||
  "The provider's own address";

export function SecretsSection({ editable, personal }: { editable: boolean; personal: boolean }) {
  const [{ data, error }] = useQuery({ query: Secrets });
  const [editing, setEditing] = useState<{ name: string; origins: string[] } | null>(null);
  const [deleting, setDeleting] = useState<string | null>(null);
  const add = () => setEditing({ name: "", origins: [] });
  return (
    <Section
      title="Secrets"
      description="Providers' keys and other tokens. They are encrypted, and can never be read back."
      actions={
        editable && (
          <Button icon={Plus} onClick={add}>
            New secret
          </Button>
        )
      }
    >
      <ErrorNotice error={error} retry={refresh} />
      {!data && !error && <TableSkeleton rows={2} />}
      {data?.secrets.length === 0 && (
        <EmptyNote>
          No secrets yet. {editable ? "Add" : "Ask an admin to add"} OPENAI_API_KEY or
          ANTHROPIC_API_KEY, so that judges can call a model.
          {personal && " Until then, the server's own environment is used."}
        </EmptyNote>
      )}
      {data && data.secrets.length > 0 && (
        <Table label="Secrets">
          <thead>
            <tr>
              <Th>Name</Th>
              <Th>{personal ? "When shared, goes to" : "May go to"}</Th>
              <Th numeric className="@max-xl:hidden">
                Updated
              </Th>
              {editable && (
                <Th className="w-36 @max-xl:w-0">
                  <span className="sr-only">Actions</span>
                </Th>
              )}
            </tr>
          </thead>
          <tbody>
            {data.secrets.map((secret) => (
              <Tr key={secret.name}>
                <Td className="wrap-anywhere w-2/5 font-mono text-xs">{secret.name}</Td>
                <Td className="wrap-anywhere text-muted">{describe(secret.origins)}</Td>
                <Td numeric className="text-muted @max-xl:hidden">
                  <TimeAgo at={secret.updatedAt} />
                </Td>
                {editable && (
                  <Td numeric>
                    <IconButton
                      size="sm"
                      icon={Pencil}
                      label={`Replace ${secret.name}`}
                      onClick={() => setEditing(secret)}
                    />
                    <IconButton
                      size="sm"
                      icon={Trash2}
                      label={`Delete ${secret.name}`}
                      onClick={() => setDeleting(secret.name)}
                    />
                  </Td>
                )}
              </Tr>
            ))}
          </tbody>
        </Table>
      )}
      {editing && (
        <SecretDialog
          secret={editing}
          names={data?.secrets.map(({ name }) => name) ?? []}
          personal={personal}
          onClose={() => setEditing(null)}
        />
      )}
      {deleting && (
        <ActionDialog
          danger
          title={`Delete ${deleting}?`}
          description="Models and harnesses that name it will no longer get it. This cannot be undone."
          submit="Delete secret"
          onClose={() => setDeleting(null)}
          action={async (mutate) => {
            unwrap((await mutate(DeleteSecret, { name: deleting })).secretDelete, "SecretDeleted");
          }}
        />
      )}
    </Section>
  );
}
