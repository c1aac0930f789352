import type { Db } from "../db/db.ts";
import { entity, p, type RowOf } from "../db/entity.ts";

/** Someone who has signed in through the provider, as the provider last described them. */
export type PersonRow = RowOf<typeof personEntity>;
export const personEntity = entity("people", {
  id: p.text().primary(),
  name: p.text(),
  /** Only ever a verified one. */
  email: p.text().nullable(),
  groups: p.json<string[]>(),
  signedInAt: p.datetime(),
  lastWorkspace: p.text().nullable(),
});

export function findPerson(db: Db, id: string): Promise<PersonRow | null> {
  return db.em.findOne(personEntity, { id });
}

export function findPersonByEmail(db: Db, email: string): Promise<PersonRow | null> {
  return db.em.findOne(personEntity, { email });
}

export async function savePerson(db: Db, person: PersonRow): Promise<void> {
  await db.em.upsert(personEntity, { ...person });
}

export async function saveLastWorkspace(db: Db, id: string, lastWorkspace: string): Promise<void> {
  await db.em.nativeUpdate(personEntity, { id }, { lastWorkspace });
}

/** Where people hold a session or a key: everyone in one workspace, or one person in all. */
export function findHolders(
  db: Db,
  of: { workspaceId?: string; personId?: string },
): Promise<{ workspaceId: string; personId: string }[]> {
  return db.query(
    `select workspace_id as "workspaceId", person_id as "personId"
     from (select workspace_id, person_id from sessions
           union select workspace_id, person_id from api_keys where revoked_at is null) as held
     where person_id is not null and (workspace_id = $1 or person_id = $2)`,
    [of.workspaceId, of.personId],
  );
}

/** Changes of who may enter take turns, so that no key or session is made beside a removal. */
export async function lockAccess(tx: Db): Promise<void> {
  await tx.query("select pg_advisory_xact_lock(hashtext('scorecast access'))");
}
