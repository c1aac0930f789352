import { EntryNotFound, parseSpec } from "@scorecast/core";
import {
  deleteMember,
  findMember,
  findMembers,
  lockAccess,
  type MemberKey,
  type MemberRow,
  type Role,
  saveMember,
} from "@scorecast/store";
import { z } from "zod";
import type { Engine } from "../engine.ts";
import { type Actor, requireRole } from "./actor.ts";
import { audit } from "./audit.ts";
import { followRoles } from "./follow-roles.ts";

/** Only ASCII is folded: `toLowerCase` would turn the Kelvin sign into someone else's "k". */
export const plainAddress = (email: string) => email.replace(/[A-Z]/g, (c) => c.toLowerCase());

const nameSchemas = {
  email: z
    .string()
    .trim()
    .regex(
      /^[^\p{C}\s@<>,;:*]{1,64}@[^\p{C}\s@<>,;:*]{1,255}$/u,
      "Give one e-mail address, such as ann@example.com, or say that this is a group (--group).",
    )
    .transform(plainAddress),
  group: z
    .string()
    .trim()
    .regex(
      /^[^\p{Cc}\p{Cs}]{1,300}$/u,
      "Give the group as your provider names it: 1 to 300 characters, on one line.",
    ),
};

type Named = Pick<MemberRow, "kind" | "name">;

function keyOf({ workspaceId }: Actor, { kind, name }: Named): MemberKey {
  return { workspaceId, kind, name: parseSpec(nameSchemas[kind], name, ["name"]) };
}

const targetOf = ({ kind, name }: Named) => (kind === "group" ? `group ${name}` : name);

export async function listMembers(engine: Engine, actor: Actor): Promise<MemberRow[]> {
  requireRole(actor, "admin");
  return findMembers(engine.db, actor.workspaceId);
}

/** Adds a member, or changes the role of one. */
export async function setMember(
  engine: Engine,
  actor: Actor,
  { role, ...named }: Named & { role: Role },
): Promise<MemberRow> {
  requireRole(actor, "admin");
  const key = keyOf(actor, named);
  return engine.db.transaction(async (tx) => {
    await lockAccess(tx);
    const before = await findMember(tx, key);
    if (before?.role === role) return before;
    const member = { ...key, role, createdAt: before?.createdAt ?? new Date() };
    await saveMember(tx, member);
    if (before)
      await audit(tx, actor, "member.changed", targetOf(key), { from: before.role, to: role });
    else await audit(tx, actor, "member.added", targetOf(key), { role });
    await followRoles(tx, actor, { workspaceId: key.workspaceId });
    return member;
  });
}

/** Whoever has no other way in loses their sessions, keys and open subscriptions here. */
export async function removeMember(engine: Engine, actor: Actor, named: Named): Promise<MemberRow> {
  requireRole(actor, "admin");
  const key = keyOf(actor, named);
  return engine.db.transaction(async (tx) => {
    await lockAccess(tx);
    const member = await findMember(tx, key);
    if (!member) {
      throw new EntryNotFound(
        `There is no member "${targetOf(key)}" in this workspace. See "scorecast member list".`,
        "name",
      );
    }
    await deleteMember(tx, key);
    await audit(tx, actor, "member.removed", targetOf(key), { role: member.role });
    await followRoles(tx, actor, { workspaceId: key.workspaceId });
    return member;
  });
}
