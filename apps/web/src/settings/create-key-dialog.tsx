import { unwrap } from "@scorecast/client";
import { CreateKey } from "@scorecast/client/operations/settings";
import { useState } from "react";
import { useViewer } from "../shell/viewer.tsx";
import { ActionDialog, Checkbox, Field, Input } from "../ui/index.ts";
import { type Role, RoleField } from "./role-field.tsx";

export function CreateKeyDialog(props: {
  onCreated: (secret: string) => void;
  onClose: () => void;
}) {
  const { viewer, canWrite, isAdmin } = useViewer();
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>(canWrite ? "MEMBER" : "VIEWER");
  const [service, setService] = useState(false);
  const isPerson = viewer?.kind === "PERSON";
  return (
    <ActionDialog
      title="New key"
      description={
        isPerson && !service
          ? "It acts as you in this workspace. It works while you are a member who has signed in within 30 days."
          : "Its name is shown beside what it does, such as moving a tag."
      }
      submit="Create key"
      onClose={props.onClose}
      action={async (mutate) => {
        const { keyCreate } = await mutate(CreateKey, { name, role, service });
        props.onCreated(unwrap(keyCreate, "KeyCreated").secret);
      }}
    >
      <Field label="Name" name="name">
        <Input
          required
          maxLength={100}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      </Field>
      <RoleField value={role} onChange={setRole} />
      {isPerson && isAdmin && (
        <Checkbox
          label="A service key, as for CI, which stays when I leave"
          checked={service}
          onChange={({ target }) => setService(target.checked)}
        />
      )}
    </ActionDialog>
  );
}
