import type { Db } from "../db/db.ts";
import { entity, p, type RowOf } from "../db/entity.ts";
import type { Role } from "./api-keys.ts";
import type { PersonRow } from "./people.ts";

export type MemberKind = "email" | "group";

/** Lets the owner of an address, or everyone in a group, into a workspace. */
export type MemberRow = RowOf<typeof memberEntity>;
export const memberEntity = entity("members", {
  workspaceId: p.text().primary(),
  kind: p.text().$type<MemberKind>().primary(),
  name: p.text().primary(),
  role: p.text().$type<Role>(),
  createdAt: p.datetime(),
});

export type MemberKey = Pick<MemberRow, "workspaceId" | "kind" | "name">;

export function findMembers(db: Db, workspaceId: string): Promise<MemberRow[]> {
  return db.em.find(memberEntity, { workspaceId }, { orderBy: { kind: "asc", name: "asc" } });
}

export function findMember(db: Db, key: MemberKey): Promise<MemberRow | null> {
  return db.em.findOne(memberEntity, { ...key });
}

/** Takes no workspace: this is how a person finds theirs. */
export function findMembersFor(db: Db, { email, groups }: PersonRow): Promise<MemberRow[]> {
  return db.em.find(
    memberEntity,
    {
      $or: [
        { kind: "email", name: { $in: email ? [email] : [] } },
        { kind: "group", name: { $in: groups } },
      ],
    },
    { orderBy: { workspaceId: "asc" } },
  );
}

export async function saveMember(db: Db, member: MemberRow): Promise<void> {
  await db.em.upsert(memberEntity, { ...member });
}

export async function deleteMember(db: Db, key: MemberKey): Promise<void> {
  await db.em.nativeDelete(memberEntity, { ...key });
}
