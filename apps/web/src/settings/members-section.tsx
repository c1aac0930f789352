import { Plus } from "lucide-react";
import { useState } from "react";
import { useQuery } from "urql";
import { formatCode } from "../lib/format.ts";
import { refresh } from "../lib/refresh.ts";
import {
  Badge,
  Button,
  EmptyNote,
  ErrorNotice,
  Section,
  Table,
  TableSkeleton,
  Td,
  Th,
  TimeAgo,
  Tr,
} from "../ui/index.ts";
import { type Member, MemberDialog, Members, RemoveMemberDialog } from "./member-dialogs.tsx";

export function MembersSection() {
  const [{ data, error }] = useQuery({ query: Members });
  const [open, setOpen] = useState<{ to: "set" | "remove"; member?: Member } | null>(null);
  const members = data?.members ?? [];
  // As last read, so that a warning follows what other admins have done since the page opened.
  const chosen =
    members.find(({ kind, name }) => kind === open?.member?.kind && name === open.member.name) ??
    open?.member;
  const show = (to: "set" | "remove", member?: Member) => () => {
    refresh();
    setOpen({ to, member });
  };
  const close = () => setOpen(null);
  return (
    <Section
      title="Members"
      description="Who may enter this workspace by single sign-on."
      actions={
        <Button icon={Plus} onClick={show("set")}>
          New member
        </Button>
      }
    >
      <ErrorNotice error={error} retry={refresh} />
      {!data && !error && <TableSkeleton rows={2} />}
      {data?.members.length === 0 && (
        <EmptyNote>No members yet. Add colleagues by e-mail address, or a whole group.</EmptyNote>
      )}
      {members.length > 0 && (
        <Table label="Members">
          <thead>
            <tr>
              <Th>Address or group</Th>
              <Th>Role</Th>
              <Th numeric className="@max-xl:hidden">
                Added
              </Th>
              <Th className="w-36 @max-xl:w-0">
                <span className="sr-only">Actions</span>
              </Th>
            </tr>
          </thead>
          <tbody>
            {members.map((member) => (
              <Tr key={`${member.kind} ${member.name}`}>
                <Td className="wrap-anywhere w-2/5 font-medium">
                  {member.name} {member.kind === "GROUP" && <Badge>Group</Badge>}
                </Td>
                <Td>{formatCode(member.role)}</Td>
                <Td numeric className="text-muted @max-xl:hidden">
                  <TimeAgo at={member.createdAt} />
                </Td>
                <Td numeric>
                  <Button
                    size="sm"
                    variant="ghost"
                    aria-label={`Change ${member.name}`}
                    onClick={show("set", member)}
                  >
                    Change
                  </Button>
                  <Button
                    size="sm"
                    variant="ghost"
                    aria-label={`Remove ${member.name}`}
                    onClick={show("remove", member)}
                  >
                    Remove
                  </Button>
                </Td>
              </Tr>
            ))}
          </tbody>
        </Table>
      )}
      {open?.to === "set" && <MemberDialog member={chosen} members={members} onClose={close} />}
      {open?.to === "remove" && chosen && <RemoveMemberDialog member={chosen} onClose={close} />}
    </Section>
  );
}
