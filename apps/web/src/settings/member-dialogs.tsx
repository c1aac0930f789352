import { graphql, type ResultOf, unwrap } from "@scorecast/client";
import { RemoveMember, SetMember } from "@scorecast/client/operations/settings";
import { useState } from "react";
import { ActionDialog, Field, Input, Notice, Select } from "../ui/index.ts";
import { type Role, RoleField } from "./role-field.tsx";

export const Members = graphql(
  `query Members { members { kind name role createdAt lockoutWarning } }`,
);
export type Member = ResultOf<typeof Members>["members"][number];

/** Adds a member, or with `member` changes the role of one. */
export function MemberDialog(props: { member?: Member; members: Member[]; onClose: () => void }) {
  const { member, members } = props;
  const [kind, setKind] = useState(member?.kind ?? "EMAIL");
  const [name, setName] = useState(member?.name ?? "");
  const [role, setRole] = useState<Role>(member?.role ?? "MEMBER");
  const typed = kind === "EMAIL" ? name.trim().toLowerCase() : name.trim();
  const existing = members.find((each) => each.kind === kind && each.name === typed);
  return (
    <ActionDialog
      title={member ? `Change the role of ${member.name}` : "Add a member"}
      description="Someone who is added twice, as by address and by group, has the higher role."
      submit={member ? "Change role" : "Add member"}
      onClose={props.onClose}
      action={async (mutate) =>
        unwrap((await mutate(SetMember, { kind, name, role })).memberSet, "WorkspaceMember")
      }
    >
      {!member && (
        <>
          <Field label="Who">
            <Select value={kind} onChange={({ target }) => setKind(target.value as typeof kind)}>
              <option value="EMAIL">One person</option>
              <option value="GROUP">Everyone in a group</option>
            </Select>
          </Field>
          <Field
            name="name"
            label={kind === "EMAIL" ? "E-mail address" : "Group"}
            hint={
              kind === "EMAIL"
                ? "Your sign-in provider must have verified it."
                : "Exactly as your sign-in provider names it."
            }
          >
            <Input required value={name} onChange={({ target }) => setName(target.value)} />
          </Field>
          {existing && (
            <Notice>Already a member, with the role {existing.role.toLowerCase()}.</Notice>
          )}
        </>
      )}
      <RoleField value={role} onChange={setRole} />
      {role !== "ADMIN" && existing?.lockoutWarning && (
        <Notice tone="warn">{existing.lockoutWarning}</Notice>
      )}
    </ActionDialog>
  );
}

export function RemoveMemberDialog(props: { member: Member; onClose: () => void }) {
  const { kind, name, lockoutWarning } = props.member;
  return (
    <ActionDialog
      danger
      title={`Remove ${name}?`}
      description={`They are signed out at once and their own keys are revoked, unless ${kind === "EMAIL" ? "a group" : "their address or another group"} still lets them in.`}
      submit="Remove member"
      onClose={props.onClose}
      action={async (mutate) =>
        unwrap((await mutate(RemoveMember, { kind, name })).memberRemove, "WorkspaceMember")
      }
    >
      {lockoutWarning && <Notice tone="warn">{lockoutWarning}</Notice>}
    </ActionDialog>
  );
}
