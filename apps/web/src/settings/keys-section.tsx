import { graphql, ProblemFields, unwrap } from "@scorecast/client";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useQuery } from "urql";
import { formatCode } from "../lib/format.ts";
import { refresh } from "../lib/refresh.ts";
import {
  ActionDialog,
  Badge,
  Button,
  EmptyNote,
  ErrorNotice,
  Field,
  Input,
  Section,
  Select,
  Table,
  TableSkeleton,
  Td,
  Th,
  TimeAgo,
  Tr,
} from "../ui/index.ts";
import { NewKeyDialog } from "./new-key-dialog.tsx";

const Keys = graphql(`query Keys { keys { id name role createdAt revokedAt } }`);
const CreateKey = graphql(
  `mutation CreateKey($name: String!, $role: WorkspaceRole!) {
    keyCreate(name: $name, role: $role) { __typename ...ProblemFields ... on KeyCreated { secret } }
  }`,
  [ProblemFields],
);
const RevokeKey = graphql(
  `mutation RevokeKey($id: ID!) { keyRevoke(id: $id) { __typename ...ProblemFields } }`,
  [ProblemFields],
);

const roles = {
  VIEWER: "Reads scorecards and the registry.",
  MEMBER: "Also starts scorecards, changes the registry and moves tags.",
  ADMIN: "Also manages keys, secrets and protected tags.",
};

export function KeysSection() {
  const [{ data, error }] = useQuery({ query: Keys });
  const [creating, setCreating] = useState(false);
  const [secret, setSecret] = useState<string | null>(null);
  const [revoking, setRevoking] = useState<{ id: string; name: string } | null>(null);
  return (
    <Section
      title="Keys"
      description="Each lets one person or service into this workspace, with a role."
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
          No keys yet. Create one for each colleague and for CI, so that each can be revoked alone.
        </EmptyNote>
      )}
      {data && data.keys.length > 0 && (
        <Table label="Keys">
          <thead>
            <tr>
              <Th>Name</Th>
              <Th>Role</Th>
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
                      onClick={() => setRevoking(key)}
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
        />
      )}
    </Section>
  );
}

function CreateKeyDialog(props: { onCreated: (secret: string) => void; onClose: () => void }) {
  const [name, setName] = useState("");
  const [role, setRole] = useState<keyof typeof roles>("MEMBER");
  return (
    <ActionDialog
      title="New key"
      description="Its name is shown beside what it does, such as moving a tag."
      submit="Create key"
      onClose={props.onClose}
      action={async (mutate) => {
        props.onCreated(
          unwrap((await mutate(CreateKey, { name, role })).keyCreate, "KeyCreated").secret,
        );
      }}
    >
      <Field label="Name">
        <Input
          required
          maxLength={100}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      </Field>
      <Field label="Role" hint={roles[role]}>
        <Select value={role} onChange={({ target }) => setRole(target.value as typeof role)}>
          {Object.keys(roles).map((known) => (
            <option key={known} value={known}>
              {formatCode(known)}
            </option>
          ))}
        </Select>
      </Field>
    </ActionDialog>
  );
}
