import { Forbidden } from "@scorecast/core";
import {
  findPerson,
  findPersonByEmail,
  lockAccess,
  type PersonRow,
  savePerson,
  storableText,
} from "@scorecast/store";
import { type Engine, inTransaction } from "../engine.ts";
import { sha256 } from "../sha256.ts";
import { followRoles } from "./follow-roles.ts";
import { plainAddress } from "./members.ts";
import { asActor, rolesOf } from "./people.ts";
import { openSession, type Session } from "./sessions.ts";

/** What the provider vouches for. */
export interface Identity {
  issuer: string;
  subject: string;
  name: string | undefined;
  email: string | undefined;
  emailVerified: boolean;
  groups: string[];
}

/** Opens a session in the workspace that the person used last, or else in their first. */
export async function signInPerson(outer: Engine, identity: Identity): Promise<Session> {
  // A refusal comes after the commit, because someone who has left a group loses their keys.
  const session = await inTransaction(outer, async (engine) => {
    const { db } = engine;
    await lockAccess(db);
    const described = describe(identity);
    const known = await findPerson(db, described.id);
    const person: PersonRow = { ...described, lastWorkspace: known?.lastWorkspace ?? null };
    const held = [...(await rolesOf(db, person))];
    const place = held.find(([id]) => id === person.lastWorkspace) ?? held[0];
    const actor = asActor(person, ...(place ?? ["", "viewer"]));

    // An address that has passed to another account no longer lets its earlier owner in.
    const earlier = person.email ? await findPersonByEmail(db, person.email) : null;
    if (earlier && earlier.id !== person.id) {
      await savePerson(db, { ...earlier, email: null, name: apart(earlier.name, earlier.id) });
      await followRoles(db, actor, { personId: earlier.id });
    }
    if (known || place) await savePerson(db, person);
    await followRoles(db, actor, { personId: person.id });
    return place && openSession(engine, actor);
  });
  if (session) return session;
  const { email, emailVerified } = identity;
  throw new Forbidden(
    email && !emailVerified
      ? `Your provider has not verified the address ${email}. Verify it there, or ask an admin to add one of your groups.`
      : `${email ?? "This account"} is not a member of any workspace. Ask an admin to add you.`,
  );
}

/** A name that anyone could have chosen must not pass for someone else's. */
const apart = (name: string, id: string) => `${name} (${id.slice(0, 8)})`;

function describe({ issuer, subject, name, email, emailVerified, groups }: Identity) {
  // The same on every server of this provider, so a person's labels stay theirs after a move.
  const id = sha256(JSON.stringify([issuer, subject])).slice(0, 32);
  const address = email && emailVerified ? plainAddress(storableText(email)) : null;
  const chosen = storableText(name?.replace(/\p{C}/gu, "").trim().slice(0, 60) || "someone");
  return {
    id,
    name: address ?? apart(chosen, id),
    email: address,
    groups: groups.map(storableText),
    signedInAt: new Date(),
  };
}
