import {
  type Db,
  deleteSessionsOf,
  findHolders,
  findKeys,
  findPerson,
  markKeyRevoked,
  saveKeyRole,
} from "@scorecast/store";
import { type Actor, outranks } from "./actor.ts";
import { audit } from "./audit.ts";
import { announceRoles } from "./on-revoked.ts";
import { rolesOf } from "./people.ts";

/**
 * Brings people's keys and sessions in line with the roles that they have now, under `lockAccess`.
 * What is ended or lowered stays so, even if the person is let in again.
 */
export async function followRoles(
  tx: Db,
  by: Actor,
  of: { workspaceId: string } | { personId: string },
): Promise<void> {
  for (const { workspaceId, personId } of await findHolders(tx, of)) {
    const person = await findPerson(tx, personId);
    const role = person && (await rolesOf(tx, person)).get(workspaceId);
    const there = { ...by, workspaceId };
    const details = { owner: person?.name };
    for (const key of await findKeys(tx, workspaceId, personId)) {
      if (key.revokedAt) continue;
      if (!role) {
        await markKeyRevoked(tx, workspaceId, key.id);
        await audit(tx, there, "key.revoked", key, details);
      } else if (outranks(key.role, role)) {
        await saveKeyRole(tx, key.id, role);
        await audit(tx, there, "key.lowered", key, { ...details, from: key.role, to: role });
      }
    }
    if (!role) await deleteSessionsOf(tx, workspaceId, personId);
    await announceRoles(tx, workspaceId);
  }
}
