import { type Db, findMembersFor, findPerson, type PersonRow, type Role } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { type Actor, outranks } from "./actor.ts";

/** The provider is asked only at sign-in, so what it said then is not believed for ever. */
export const trustedDays = { session: 1, key: 30 };

/** The person's workspaces, each with the highest role that their address or a group gives. */
export async function rolesOf(db: Db, person: PersonRow): Promise<Map<string, Role>> {
  const held = new Map<string, Role>();
  for (const { workspaceId, role } of await findMembersFor(db, person)) {
    if (!outranks(held.get(workspaceId) ?? role, role)) held.set(workspaceId, role);
  }
  return held;
}

export function asActor({ id, name }: PersonRow, workspaceId: string, role: Role) {
  return { kind: "person", id: `person:${id}`, personId: id, name, workspaceId, role } as const;
}

/** Null unless the person may be in the workspace now. */
export async function actorOfPerson(
  { db, config }: Engine,
  personId: string,
  workspaceId: string,
  by: keyof typeof trustedDays,
) {
  const person = config.singleSignOn ? await findPerson(db, personId) : null;
  if (!person || Date.now() - person.signedInAt.getTime() > trustedDays[by] * 86_400_000)
    return null;
  const role = (await rolesOf(db, person)).get(workspaceId);
  return role ? asActor(person, workspaceId, role) : null;
}

/** The person, if they came through the provider. A key, even their own, is for one workspace. */
export const signedInPerson = (actor: Actor) =>
  actor.kind === "person" && !actor.keyId ? actor.personId : null;
