import { type Client, graphql, unwrap } from "@scorecast/client";
import { RemoveMember, SetMember } from "@scorecast/client/operations/settings";
import { table } from "../report/blocks.ts";
import { moment, upperCase } from "../report/words.ts";
import { ask, withSession } from "../session.ts";
import { confirm, type YesFlag } from "../terminal/confirm.ts";
import { type JsonFlag, print, warn } from "../terminal/output.ts";

const Members = graphql(`
  query Members($workspace: String) {
    members(workspace: $workspace) { kind name role createdAt lockoutWarning }
    viewer { singleSignOn }
  }
`);

interface Flags extends JsonFlag, YesFlag {
  group?: boolean;
  workspace?: string;
}

const named = (name: string, { group, workspace }: Flags) =>
  ({ kind: group ? "GROUP" : "EMAIL", name, workspace }) as const;

/** The member as it stands, and whether the server lets members in at all. */
async function lookUp(client: Client, { kind, name, workspace }: ReturnType<typeof named>) {
  const { members, viewer } = await client.request(Members, { workspace });
  const spellings = [name.trim(), kind === "EMAIL" && name.trim().toLowerCase()];
  const member = members.find((each) => each.kind === kind && spellings.includes(each.name));
  return { member, ...viewer };
}

export async function list(flags: Flags): Promise<void> {
  const { members } = await ask(Members, { workspace: flags.workspace });
  const rows = members.map(({ kind, name, role, createdAt }) => [
    name,
    kind === "GROUP" ? "group" : "address",
    role.toLowerCase(),
    moment(createdAt),
  ]);
  print(
    flags,
    members,
    rows.length ? [table(["Member", "Kind", "Role", "Added"], rows)] : "No members.",
  );
}

export function add(name: string, flags: Flags & { role: "viewer" | "member" | "admin" }) {
  const given = { ...named(name, flags), role: upperCase(flags.role) };
  return withSession(async ({ client }) => {
    const { member: before, singleSignOn } = await lookUp(client, given);
    if (flags.role !== "admin") await confirm(before?.lockoutWarning, flags);
    const member = unwrap((await client.request(SetMember, given)).memberSet, "WorkspaceMember");
    if (!singleSignOn) warn(["Members cannot sign in until the server has SCORECAST_OIDC_ISSUER."]);
    print(flags, member, `"${member.name}" now has the role ${flags.role}.`);
  });
}

export function remove(name: string, flags: Flags) {
  const given = named(name, flags);
  return withSession(async ({ client }) => {
    await confirm((await lookUp(client, given)).member?.lockoutWarning, flags);
    const member = unwrap(
      (await client.request(RemoveMember, given)).memberRemove,
      "WorkspaceMember",
    );
    print(flags, member, `Removed "${member.name}".`);
  });
}
