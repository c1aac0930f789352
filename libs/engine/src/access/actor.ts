import { Forbidden } from "@scorecast/core";
import { defaultWorkspace, type Role, roles } from "@scorecast/store";

interface Acting {
  /** What records keep: `operator`, `key:…` or `person:…`. Unlike a name, it never repeats or changes. */
  id: string;
  /** What people are shown. */
  name: string;
  workspaceId: string;
  role: Role;
  /** Set for a browser that is signed in by cookie. */
  sessionHash?: string | undefined;
}

/** Who is asking. Every use case acts in the actor's workspace and no other. */
export type Actor = Acting &
  (
    | { kind: "operator"; keyId?: undefined }
    | { kind: "key"; keyId: string }
    // Whoever uses a key of their own acts as themselves.
    | { kind: "person"; personId: string; keyId?: string | undefined }
  );

export type RequiredRole = Role | "operator";

export const operatorActor: Readonly<Actor> = {
  kind: "operator",
  id: "operator",
  name: "operator",
  workspaceId: defaultWorkspace,
  role: "admin",
};

export const outranks = (one: Role, other: Role) => roles.indexOf(one) > roles.indexOf(other);

export function hasRole(actor: Actor, role: RequiredRole): boolean {
  return role === "operator" ? actor.kind === "operator" : !outranks(role, actor.role);
}

export function requireRole(actor: Actor, role: RequiredRole): void {
  if (hasRole(actor, role)) return;
  if (role === "operator")
    throw new Forbidden("Only the operator may do this. Use the key in SCORECAST_ADMIN_KEY.");
  throw new Forbidden(
    actor.keyId
      ? `This needs a key with the role ${role}, and this one has the role ${actor.role}. Ask an admin for one.`
      : `This needs the role ${role}, and you have the role ${actor.role}. Ask an admin for it.`,
  );
}
